"""From texts to a chain."""

from collections.abc import Callable, Sequence
from typing import Any

from chains.errors import InputError
from chains.language import estimators
from chains.language.chain import Chain
from chains.language.counting import count
from chains.language.held_out import Evidence, hold_out
from chains.language.kneser_ney import kneser_ney
from chains.language.model import Model
from chains.language.settings import Settings, default_order
from chains.language.source import Source
from chains.language.spelling import learn_house_style
from chains.language.texts import Texts, prose_and_titles
from chains.language.tokens import FIRST_WORD, Sequences, encode
from chains.language.trie import Trie
from chains.language.vocabulary import Vocabulary
from chains.progress import Progress, portion, silent


def train(
    texts: Texts,
    *,
    names: Sequence[str] | None = None,
    progress: Progress = silent,
    **choices: Any,
) -> Chain:
    """Train one chain on all the texts. `choices` are the fields of `Settings`; `names` label the texts."""
    settings = settings_from(choices)
    proses, titles = prose_and_titles(texts)
    sequences = encode_corpus(proses, settings, portion(progress, 0, 0.5))
    ids, types = sequences.ids, len(sequences.types)

    def evidence() -> Evidence:
        kept, held = hold_out(ids)
        return Evidence(count(kept, types, settings.order), held)

    trie = count(ids, types, settings.order, portion(progress, 0.5, 0.85))
    progress("Smoothing", 0.85)
    return Chain(
        settings,
        Vocabulary.of(sequences.types),
        estimate(trie, settings, evidence),
        learn_house_style(proses, settings.unit),
        Source.of(ids, sequences.text_starts, titles if names is None else names),
    )


def settings_from(choices: dict[str, Any]) -> Settings:
    if choices.get("order") is None:
        choices = choices | {"order": default_order(choices.get("unit", "word"))}
    return Settings(**choices)


def encode_corpus(proses: Sequence[str], settings: Settings, progress: Progress) -> Sequences:
    sequences = encode(proses, settings, progress=progress)
    if len(sequences.types) == FIRST_WORD:
        raise InputError("There are no words to train on; give at least one text that is not empty.")
    return sequences


def estimate(trie: Trie, settings: Settings, evidence: Callable[[], Evidence]) -> Model:
    """Smooth the counts. `evidence` is called only if a parameter must be fitted."""
    if settings.smoothing == "kneser-ney":
        return kneser_ney(trie)
    tallies, given = estimators.Tallies(trie), settings.strength
    if settings.smoothing == "dirichlet":
        return estimators.dirichlet(tallies, given or evidence().best_prior())
    if settings.smoothing == "interpolated":
        return estimators.interpolated(
            tallies, [given] * (trie.order + 1) if given else evidence().best_weights()
        )
    if settings.smoothing == "backoff":
        return estimators.katz(tallies)
    return estimators.maximum_likelihood(tallies)
