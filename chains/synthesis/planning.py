"""Sharing out a sample's length and phrases among its sentences."""

from math import ceil

from chains.synthesis.phrases import Phrase, Wanted
from chains.synthesis.request import UNBOUNDED
from chains.synthesis.writer import NoWayError, Writer

_SMALL_GRAPH = 50_000


def write_samples(writer: Writer, wanted: Wanted, count: int) -> list[int]:
    """Where each sample ends in the writer's draft. The next begins there."""
    terms = writer.terms
    if terms.sentences == 1:
        writer.begin()
        least, most = terms.least + writer.gap - writer.length, terms.most + writer.gap - writer.length
        return writer.write(wanted, least, most, count, separate=True)
    return [_write_sample(writer, wanted) for _ in range(count)]


def _write_sample(writer: Writer, wanted: Wanted) -> int:
    """The last sentence must fit what the others leave. If it cannot, a new plan may leave something else."""
    first = writer.count
    plans_left = 40 if len(writer.graph.edges.token) < _SMALL_GRAPH else 3
    while True:
        writer.begin()
        writer.count, plans_left = first, plans_left - 1
        try:
            if writer.terms.sentences:
                _by_sentences(writer, wanted, writer.terms.sentences)
            else:
                _by_length(writer, wanted, writer.typical)
            return writer.count
        except NoWayError:
            if not plans_left:
                raise


def _by_sentences(writer: Writer, wanted: Wanted, sentences: int) -> None:
    least, most = writer.terms.least + writer.gap, writer.terms.most + writer.gap
    homes = writer.rng.choice(
        sentences, len(wanted.required), replace=len(wanted.required) > sentences or writer.rng.random() < 0.2
    ).tolist()
    bounded = writer.terms.least > 1 or writer.terms.most < UNBOUNDED
    done = 0
    while left := sentences - done:
        required = tuple(phrase for phrase, home in zip(wanted.required, homes, strict=True) if home == done)
        low, high = least - writer.length, most - writer.length
        if left == 1:
            writer.write(wanted._replace(required=required), low, high)
            return
        run = (
            1 if bounded or required else min(home for home in [*homes, sentences - 1] if home > done) - done
        )
        low, high = low // left // 2, min(high - (left - 1) * (1 + writer.gap), ceil(1.5 * high / left))
        done += len(writer.write(Wanted(required, (), wanted.banned), low, high, run))


def _by_length(writer: Writer, wanted: Wanted, typical: int) -> None:
    least, most = writer.terms.least + writer.gap, writer.terms.most + writer.gap
    rng, plain = writer.rng, Wanted(banned=wanted.banned)
    pending: list[Phrase] = [wanted.required[n] for n in rng.permutation(len(wanted.required))]
    closing = ceil(typical * rng.uniform(0.4, 1.3))
    goal = min(most, least + typical * (1 + len(pending)))
    while True:
        room = goal - writer.length - closing
        if (spare := room - typical * len(pending)) > typical * 0.7:
            share = ceil(spare * rng.uniform(0.2, 0.8)) if pending else spare
            writer.fill(plain, max(share, min(spare, typical)))
        room = most - writer.length - closing
        if (
            not pending
            or room < typical * 0.5
            or (len(pending) == 1 and not wanted.ending and room < typical)
        ):
            break
        writer.write(plain._replace(required=(pending.pop(),)), 1, room)
    writer.write(wanted._replace(required=tuple(pending)), least - writer.length, most - writer.length)
