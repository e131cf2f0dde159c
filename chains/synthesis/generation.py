"""From a request to samples: trying it as asked, then giving way where the person left room."""

import secrets
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from chains import limits
from chains.errors import InputError
from chains.language.chain import Chain
from chains.language.tokens import END, FIRST_WORD, ROOT
from chains.synthesis.graph import Ending
from chains.synthesis.lexicon import Lexicon, lexicon_of
from chains.synthesis.phrases import Wanted, find_banned, find_phrase, holds
from chains.synthesis.planning import write_samples
from chains.synthesis.prompt import Prompt, read_prompt
from chains.synthesis.request import DEFAULT_MAX_COPY, UNBOUNDED, Dials, Request
from chains.synthesis.samples import Batch, Sample
from chains.synthesis.voices import voices_of
from chains.synthesis.writer import STRETCH, NoWayError, Terms, Writer

_LONG = {"words": 40, "characters": 200}  # A least length above this is not asked of one sentence.
_CHARACTERS_IN_A_WORD = 5


def generate(chains: Chain | Iterable[Chain], **options: Any) -> list[Sample]:
    """Samples from one chain, or from a blend of several. The options are the fields of `Request`."""
    request = Request(**options)
    lexicon, dials = prepare(chains, request)
    _check_size(request, lexicon)
    prompt = read_prompt(lexicon, request.start)
    wanted = _wanted(lexicon, request, prompt)
    seed = secrets.randbelow(1_000_000) if request.seed is None else request.seed
    asked = terms = _first_terms(request, lexicon, dials, prompt)
    while True:
        try:
            writer = Writer(
                lexicon_of(lexicon.voices, terms.drop_pairs), terms, prompt, np.random.default_rng(seed)
            )
            ends = write_samples(writer, wanted, request.count)
            break
        except NoWayError as error:
            looser = _give_way(request, lexicon, terms, asked, wanted, str(error))
            if looser is None:
                raise InputError(_reason(request, terms, str(error))) from None
            terms = looser
    return Batch(writer, ends, seed, _notices(request, writer, asked)).samples


def prepare(chains: Chain | Iterable[Chain], request: Request) -> tuple[Lexicon, Dials]:
    listed = (chains,) if isinstance(chains, Chain) else tuple(chains)
    weights, voices = request.shares(len(listed)), voices_of(listed)
    order = voices.trie.order if request.order is None else request.order
    if order > voices.trie.order:
        raise InputError(f"The chain has order {voices.trie.order}; train one of order {order} to use that.")
    smoothed = request.smoothed and any(chain.settings.smoothing != "mle" for chain in listed)
    return lexicon_of(voices, False), Dials(weights, order, request.temperature, request.top_p, smoothed)


def natural_ending(lexicon: Lexicon, measure: str) -> Ending:
    if lexicon.voices.has_ends or lexicon.terminal.any():
        return Ending.SENTENCE
    return Ending.WORD if measure == "words" else Ending.CHARACTER


def _check_size(request: Request, lexicon: Lexicon) -> None:
    voices = lexicon.voices
    length: float = request.target or request.bounds[0]
    if (voices.settings.unit == "char") != (request.measure == "characters"):
        length *= _CHARACTERS_IN_A_WORD if request.measure == "words" else 1 / _CHARACTERS_IN_A_WORD
    if request.sentences or not request.target:
        sentence = (
            voices.counts[FIRST_WORD : len(lexicon.types)].sum() / voices.counts[END]
            if voices.has_ends
            else 20
        )
        length = max(length, min(request.bounds[1], (request.sentences or 1) * min(sentence, 100)))
    if request.count * max(length, len(request.start)) > limits.GENERATED_TOKENS:
        raise InputError(f"One request may write at most {limits.GENERATED_TOKENS:,} tokens; ask for less.")


def _wanted(lexicon: Lexicon, request: Request, prompt: Prompt) -> Wanted:
    banned, opening = find_banned(lexicon, request.banned), prompt.ids.tolist()
    needed = [phrase for phrase in request.required if not _opens_with(request.start, phrase)]
    phrases = {typed: find_phrase(lexicon, typed) for typed in (*needed, request.end)}
    given = {typed: [min(allowed) for allowed in phrase] for typed, phrase in phrases.items()} | {
        request.start: opening
    }
    for typed, ids in given.items():
        if any(holds(ids, phrase) for phrase in banned) or any(
            _opens_with(typed, word) for word in request.banned
        ):
            raise InputError(f"“{typed}” is both asked for and banned; drop one of the two.")
    required = (phrases[typed] for typed in needed if not holds(opening, phrases[typed]))
    return Wanted(tuple(required), phrases[request.end], banned)


def _opens_with(start: str, phrase: str) -> bool:
    """Whether the typed words hold the phrase, even if the chain knows neither."""
    return f" {phrase} " in f" {start} "


def _first_terms(request: Request, lexicon: Lexicon, dials: Dials, prompt: Prompt) -> Terms:
    least, most = request.bounds
    if request.target:
        least, most = request.words or max(least, request.target * 9 // 10), request.target
    ending, sentences = natural_ending(lexicon, request.measure), request.sentences
    if ending is not Ending.SENTENCE:  # Nothing marks a sentence, so a stretch stands in for one.
        stretch = len(prompt.text) + STRETCH[request.measure] * (sentences or 1)
        least, sentences = least if least > 1 else min(most, stretch), None
        most = min(most, least + _LONG[request.measure])
    elif not (sentences or request.target or least > _LONG[request.measure]):
        sentences = 1
    if request.max_copy is not None and not lexicon.voices.has_source:
        raise InputError("Copying cannot be limited, because the chain was saved without its source texts.")
    max_copy = DEFAULT_MAX_COPY if request.max_copy is None else request.max_copy
    limited = request.original and lexicon.voices.has_source
    return Terms(
        dials,
        ending,
        request.measure,
        least,
        most,
        sentences,
        max_copy if limited else None,
        request.balanced,
    )


def _give_way(
    request: Request, lexicon: Lexicon, terms: Terms, first: Terms, wanted: Wanted, obstacle: str
) -> Terms | None:
    """The next looser terms that keep every promise, or None."""
    if obstacle == "history" and request.max_copy is None and terms.max_copy is not None:
        return replace(terms, max_copy=2 * terms.max_copy if terms.max_copy == DEFAULT_MAX_COPY else None)
    if obstacle == "size":
        return None
    terms = replace(terms, max_copy=first.max_copy)  # Lifting the limit did not help, so it holds again.
    if terms.ending is Ending.SENTENCE:
        return replace(terms, ending=Ending.SEQUENCE)
    bounded = obstacle == "length" and terms.least > 1
    if (
        terms.sentences == 1
        and not request.sentences
        and (bounded or len(wanted.required) + bool(wanted.ending) + bool(request.start) > 1)
    ):
        return replace(terms, sentences=None)
    if obstacle == "history" and terms.balanced and not terms.drop_pairs:
        asked = [
            token for phrase in (*wanted.required, wanted.ending) for allowed in phrase for token in allowed
        ]
        asked += read_prompt(lexicon, request.start).ids.tolist()
        if (
            lexicon.opens.any() | lexicon.closes.any()
            and not lexicon.is_paired(np.array(asked, np.int32)).any()
        ):
            return replace(terms, drop_pairs=True)
    if request.target and obstacle != "phrases" and terms.ending is Ending.SEQUENCE:
        low, high = request.bounds
        least = max(low, request.target * 3 // 4)
        most = min(high, request.target * 5 // 4) if request.words else request.target
        if (least, most) != (terms.least, terms.most):
            return replace(terms, least=least, most=most)
        if not request.sentences and not wanted.ending:
            ending = Ending.WORD if request.words else Ending.CHARACTER
            return replace(terms, ending=ending, least=request.words or least, most=request.target)
    if request.order is None and terms.dials.order > 1:
        return replace(terms, dials=replace(terms.dials, order=terms.dials.order - 1))
    return None


def _reason(request: Request, terms: Terms, obstacle: str) -> str:
    demands = [f"starts with “{request.start}”"] * bool(request.start)
    demands += [f"contains “{phrase}”" for phrase in request.required]
    demands += [f"ends with “{request.end}”"] * bool(request.end) + ["avoids the banned words"] * bool(
        request.banned
    )
    remedy = (
        "drop or change one of these" if len(demands) > 1 else "choose other words" if demands else "add text"
    )
    if obstacle == "size":
        return "That is too much to work out on so large a chain; require fewer words, or a shorter length."
    if obstacle == "history" and terms.max_copy is not None:
        demands.append(f"copies no more than {terms.max_copy} words in a row")
        remedy = "raise or lift the limit on copying, or add text"
    elif obstacle == "history":
        demands.append("comes to an end with its quotes and brackets balanced")
        remedy = "raise the temperature, or allow unbalanced quotes"
    elif obstacle == "length":
        low, high = (request.target, request.target) if request.target else request.bounds
        span = f"{low}" if low == high else f"at least {low}" if high == UNBOUNDED else f"{low} to {high}"
        demands.append(f"is {span} {terms.measure} long")
        remedy = "allow a wider range of lengths" + ", or drop a constraint" * (len(demands) > 1)
    elif request.top_p < 1:
        remedy = "raise top-p"
    elif not terms.dials.smoothed:
        remedy += ", or sample from the smoothed chain"
    return f"This chain can write nothing that {' and '.join(demands) or 'comes to an end'}; {remedy}."


def _notices(request: Request, writer: Writer, asked: Terms) -> list[str]:
    terms, voices = writer.terms, writer.lexicon.voices
    notices = []
    if writer.prompt.unknown:
        words = ", ".join(f"“{word}”" for word in dict.fromkeys(writer.prompt.unknown))
        notices.append(f"The texts never use {words}, so the chain backed off to a shorter context to go on.")
    order = terms.dials.order
    choices = np.diff(voices.trie.first_child[ROOT + 1 : voices.trie.levels[order + 1] + 1])
    if order and not terms.dials.smoothed and choices.max() < 2:
        notices.append("So small a corpus can only be quoted; add more text for anything new.")
    elif terms.max_copy != asked.max_copy:
        notices.append(
            f"At order {order} this corpus is too small to keep copied runs to {DEFAULT_MAX_COPY} words, "
            "so longer ones are quoted; lower the order or add text."
        )
    if request.original and not voices.has_source:
        notices.append("The chain was saved without its source texts, so copying is not limited.")
    if order != asked.dials.order:
        notices.append(
            f"Order {asked.dials.order} could not meet the request, so the chain backed off to order {order}."
        )
    if terms.drop_pairs:
        notices.append("Quotes and brackets could not be balanced, so they are left out.")
    if terms.ending in (Ending.WORD, Ending.CHARACTER) and terms.ending != asked.ending:
        notices.append("No whole sentences come near that length, so the text stops in mid-sentence.")
    elif (terms.least, terms.most) != (asked.least, asked.most):
        notices.append(
            f"No whole sentences make just {request.target} {terms.measure}, so the length is only near it."
        )
    return notices
