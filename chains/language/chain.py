"""A trained chain."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from chains.errors import InputError
from chains.language import scoring
from chains.language.model import Model, predictable
from chains.language.settings import Settings
from chains.language.source import Source
from chains.language.spelling import HouseStyle
from chains.language.texts import Texts
from chains.language.tokens import END, FIRST_WORD, MARKERS, START, Ids
from chains.language.vocabulary import Vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False, repr=False)
class Chain:
    settings: Settings
    vocabulary: Vocabulary
    model: Model
    house_style: HouseStyle
    source: Source | None

    def __repr__(self) -> str:
        return f"<Chain of {self.token_count:,} tokens, {self.settings}>"

    @property
    def token_count(self) -> int:
        """How many tokens it was trained on, without markers."""
        trie = self.model.trie
        return int(trie.cumulative[trie.levels[2]] - trie.cumulative[FIRST_WORD])

    @property
    def vocabulary_size(self) -> int:
        return self.model.trie.levels[2] - FIRST_WORD

    @property
    def ngram_counts(self) -> list[int]:
        """How many distinct unigrams, bigrams and so on it holds."""
        return np.diff(self.model.trie.levels[1:]).tolist()

    @property
    def has_source(self) -> bool:
        return self.source is not None

    def score(self, text: Texts, initial: str = "starts") -> scoring.Score:
        """`initial` is "starts", as sequences began in training, or "stationary"."""
        return scoring.score(self, scoring.encode_questioned(text, self.settings), initial=initial)

    def probability(self, token: str, context: Sequence[str] = (), *, at_start: bool = False) -> float:
        """P(token | context), where `at_start` says that the context opens a sequence."""
        return float(self.model.predict(self._numbers([*context, token], at_start))[-1])

    def distribution(self, context: Sequence[str] = (), *, at_start: bool = False) -> dict[str, float]:
        """Every token that can follow, likeliest first. `at_start` alone gives the initial distribution."""
        before = self._numbers(context, at_start)
        before = before[max(0, len(before) - self.settings.order) :]
        tokens = np.flatnonzero(predictable(self.model.trie)).astype(np.int32)
        # Token 0 parts the trials: no n-gram holds it, so no context reaches across it.
        trials = np.column_stack([np.tile(np.append(np.int32(0), before), (len(tokens), 1)), tokens])
        found = self.model.predict(trials.ravel()).reshape(trials.shape)[:, -1]
        ranked = np.argsort(-found, kind="stable")[: np.count_nonzero(found)]
        return dict(zip(map(self.label, tokens[ranked].tolist()), found[ranked].tolist(), strict=True))

    def label(self, token: int) -> str:
        """The token's spelling. A word spelt like a marker gains a backslash."""
        spelling = self.vocabulary.types[token]
        return "\\" + spelling if token >= FIRST_WORD and spelling.lstrip("\\") in MARKERS[1:] else spelling

    def transition_counts(self) -> "tuple[csr_array, list[str]]":
        """How often each token followed each. The end marker, if used, leads on to the first tokens."""
        from scipy.sparse import csr_array

        if self.settings.order == 0:
            raise InputError("A chain of order 0 has no transitions; train one of order 1 or more.")
        trie = self.model.trie.truncated(1)
        pairs, rows = trie.level(2), trie.parents()[trie.level(2)]
        first = END if predictable(trie)[END] else FIRST_WORD
        rows[rows == START] = END
        kept, size = rows >= first, trie.levels[2] - first
        places = (rows[kept] - first, trie.suffix[pairs][kept] - first)
        counts = csr_array((trie.counts()[pairs][kept], places), shape=(size, size))
        return counts, [self.label(token) for token in range(first, trie.levels[2])]

    def generate(self, **request: Any) -> str:
        """One sample. `chains.generate` takes the same options, and gives many, with their sources."""
        from chains.synthesis import generate

        return generate(self, **request)[0].text

    def save(self, path: str | Path, source: bool = True) -> None:
        """`source=False` leaves out the tokens in order, which amount to the texts themselves."""
        from chains.language.chain_file import save

        save(self, path, source)

    def write_arpa(self, path: str | Path) -> None:
        from chains.language.arpa import write_arpa

        write_arpa(self, Path(path))

    def _numbers(self, tokens: Sequence[str], at_start: bool) -> Ids:
        numbers = self.vocabulary.look_up(
            token.lower() if self.settings.lowercase else token for token in tokens
        )
        return np.append(np.int32(START), numbers) if at_start else numbers
