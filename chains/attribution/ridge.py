"""Ridge regression from chunks to authors, in its dual form, with exact held-out scores.

With G = K + λI the coefficients are A = G⁻¹Y. Leaving out the chunks g changes them by
-G⁻¹[:, g] G⁻¹[g, g]⁻¹ A[g], so one inverse gives every fold of the self-test.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from chains.attribution.layout import Indices, Layout
from chains.attribution.tokens import Floats

PENALTY = 0.03  # For each view.


class Ridge:
    def __init__(self, products: Sequence[Floats], layout: Layout) -> None:
        """`products` has for each view the inner products of the windows with the chunks."""
        self.products, self.chunks = products, layout.chunks
        system = np.zeros((self.chunks, self.chunks), np.float32)
        for view in products:
            system += view[: self.chunks]
        system[np.diag_indices(self.chunks)] += PENALTY * len(products)
        upper = linalg.lapack.spotri(linalg.cholesky(system, overwrite_a=True), overwrite_c=True)[0]
        self.inverse = upper + np.triu(upper, 1).T
        authors = layout.authors[: self.chunks]
        self.dual = np.add.reduceat(
            self.inverse, np.searchsorted(authors, np.arange(authors[-1] + 1)), axis=1
        )
        self.dual = np.ascontiguousarray(self.dual)

    def held_out(self, tested: Indices, folds: Indices) -> Floats:
        """Scores by window, view and candidate, each tested window's from a fit without its fold."""
        scores = np.zeros((len(folds), len(self.products), self.dual.shape[1]), np.float32)
        for view, products in enumerate(self.products):
            scores[tested, view] = products[tested] @ self.dual
        for fold in np.unique(folds[tested]):
            windows, out = tested[folds[tested] == fold], np.flatnonzero(folds[: self.chunks] == fold)
            rows = self.inverse[out]
            change = np.linalg.solve(rows[:, out], self.dual[out])
            for view, products in enumerate(self.products):
                scores[windows, view] -= products[windows] @ rows.T @ change
        return scores
