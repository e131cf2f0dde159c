"""Ridge regression from chunks to authors, in its dual form, with exact held-out scores.

With G = K + λI the coefficients are A = G⁻¹Y. Leaving out the chunks g changes them by
-G⁻¹[:, g] G⁻¹[g, g]⁻¹ A[g], so one inverse gives every fold of the self-test.
"""

import numpy as np
from scipy import linalg

from chains.attribution.layout import Indices
from chains.attribution.tokens import Floats


class Ridge:
    def __init__(self, products: Floats, penalties: Floats, authors: Indices) -> None:
        """`products` is by window and chunk. The chunks are the first windows, in order of `authors`."""
        self.chunks = len(authors)
        system = products[: self.chunks].copy()
        system[np.diag_indices(self.chunks)] += penalties
        upper = linalg.lapack.spotri(linalg.cholesky(system.T, overwrite_a=True), overwrite_c=True)[0]
        self.inverse = np.ascontiguousarray(upper.T + np.triu(upper, 1))
        firsts = np.searchsorted(authors, np.arange(authors[-1] + 1))
        self.dual = np.add.reduceat(self.inverse, firsts, axis=1)

    def dual_without(self, out: Indices) -> Floats:
        rows = self.inverse[out]
        return self.dual - rows.T @ np.linalg.solve(rows[:, out], self.dual[out])

    def held_out(self, products: Floats, tested: Indices, folds: Indices) -> Floats:
        """Scores by window and candidate, each tested window's from a fit without its fold."""
        scores = np.zeros((len(folds), self.dual.shape[1]), np.float32)
        scores[tested] = (products @ self.dual)[tested]
        for fold in np.unique(folds[tested]):
            windows, out = tested[folds[tested] == fold], np.flatnonzero(folds[: self.chunks] == fold)
            rows = self.inverse[out]
            change = np.linalg.solve(rows[:, out], self.dual[out])
            scores[windows] -= np.linalg.multi_dot([products[windows], rows.T, change])
        return scores
