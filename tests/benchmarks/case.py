"""Who wrote which part, on spliced and unspliced novels; and the speed of rolling attribution and of a click.

The model's constants were chosen on every other author in alphabetical order, from the first. The rest are
measured here. Run with a number to draw fewer sets of authors, and with `accuracy` or `speed` for one half.
"""

import json
import re
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np

import chains
from chains import attribution
from chains.case.segmenting import segment
from tests.benchmarks import splices
from tests.benchmarks.harness import data_folder, print_table, timed
from tests.benchmarks.intake import Visitor
from tests.servers import Server, wait_for

DRAWS, WINDOWS = 30, (300, 600, 1000)
SINGLE_WORDS, INSERTED_WORDS, SCANT_WORDS, NOVEL_WORDS, CLICKS = 16_000, 2000, 25_000, 200_000, 50


def by_stretches(found, word_starts):
    authors = np.array([stretch.author for stretch in found.stretches])
    return authors[np.searchsorted([stretch.start for stretch in found.stretches], word_starts, "right") - 1]


def by_window(found, word_starts):
    """Each word goes to whoever leads in the window centred nearest to it."""
    leaders = np.array(list(found.scores))[np.argmax(list(found.scores.values()), axis=0)]
    return leaders[np.searchsorted(np.convolve(found.offsets, [0.5, 0.5], "valid"), word_starts)]


def covered(found, splice):
    """For each marked hand-over, whether a true one lies within its stated range."""
    truths = splice.word_starts[1:][splice.truth[1:] != splice.truth[:-1]]
    words = (
        np.searchsorted([word.start() for word in re.finditer(r"\w+(?:['’-]\w+)*", splice.prose)], truths) + 1
    )
    return [((one.earliest <= words) & (words <= one.latest)).any() for one in found.stretches[1:]]


def trial(known, held_out, random, tally):
    fit = attribution.fit(known)
    for _ in range(2):
        splice = splices.splice(held_out, random)
        for window in WINDOWS:
            found = segment(fit, splice.prose, window)
            tally[window].extend(by_window(found, splice.word_starts) == splice.truth)
        tally["model"].extend(by_stretches(found, splice.word_starts) == splice.truth)
        tally["covered"].extend(covered(found, splice))
    alone = [splices.passage(prose, SINGLE_WORDS, random) for prose in held_out.values()]
    tally["passage"].extend(len(segment(fit, prose).stretches) > 1 for prose in alone)
    tally["novel"].append(len(segment(fit, next(iter(held_out.values()))).stretches) > 1)
    cut = alone[0].index(" ", len(alone[0]) // 2)
    inserted = splices.passage(alone[1], INSERTED_WORDS, random)
    found = segment(fit, f"{alone[0][:cut]} {inserted}{alone[0][cut:]}")
    middle = by_stretches(found, [cut + len(inserted) // 2])[0]
    tally["inserted"].append(len(found.stretches) > 1 and middle == list(held_out)[1])


def accuracy(by_author, draws):
    measured = {author: by_author[author] for author in sorted(by_author)[1::2]}
    whole, scant = defaultdict(list), defaultdict(list)
    random = np.random.default_rng(3)
    for number in range(draws):
        trial(*splices.draw(measured, 2 + number % 2, random), random, whole)
    for number in range(max(1, draws // 2)):
        known, held_out = splices.draw(measured, 2 + number % 2, random)
        known = [replace(text, prose=splices.passage(text.prose, SCANT_WORDS, random)) for text in known]
        trial(known, held_out, random, scant)

    def share(key):
        return [f"{np.mean(tally[key]):.1%}" for tally in (whole, scant)]

    def count(key):
        return [f"{sum(tally[key])} of {len(tally[key])}" for tally in (whole, scant)]

    rows = [
        ["Words given the right author: hidden Markov model", *share("model"), "95%"],
        *([f"The same: sliding window of {window:,} words", *share(window), "lower"] for window in WINDOWS),
        ["Marked hand-overs with a true one in their range", *count("covered"), ""],
        [f"False hand-over in {SINGLE_WORDS:,} words by one author", *count("passage"), "1 in 20"],
        ["False hand-over in a whole novel", *count("novel"), "1 in 20"],
        [f"{INSERTED_WORDS:,} words found within another's {SINGLE_WORDS:,}", *count("inserted"), ""],
    ]
    header = ["Measure", "Two novels known", f"{SCANT_WORDS:,} words of each known", "Target"]
    print_table(f"Splices of {splices.STRETCHES} stretches by two or three authors", header, rows)


def speed(by_author):
    known = data_folder() / "problems/novels-en/known.zip"
    fit = attribution.fit(chains.read(known))
    proses = (
        text.prose for texts in by_author.values() for text in texts if len(text.prose) > 6 * NOVEL_WORDS
    )
    novel = next(prose for prose in proses if not fit.judge(prose).quoted[5:])
    novel = splices.passage(novel, NOVEL_WORDS, np.random.default_rng(0))
    seconds, found = timed(lambda: segment(fit, novel))
    times = clicks(known, splices.passage(novel, 2000, np.random.default_rng(0)))
    rows = [
        [f"Rolling attribution of {found.words:,} words", f"{seconds:.2f} s", "under 5 s"],
        [f"A click on a token, median of {CLICKS}", f"{1000 * np.median(times):.0f} ms", "under 100 ms"],
        ["The slowest of them", f"{1000 * max(times):.0f} ms", "under 100 ms"],
    ]
    print_table(f"Against {len(fit.candidates)} authors", ["Step", "Time", "Target"], rows)


def clicks(known, prose):
    """Seconds for a real server to answer each."""
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder) / "home") as server:
        visitor = Visitor(server.wait_for_kernels())

        def settled(address):
            wait_for(lambda: time.sleep(1) or "data-live" not in visitor.get(address), address, 600)
            return visitor.get(address)

        with visitor.opener.open(visitor.upload_request({"known.zip": known.read_bytes()})) as answer:
            form = re.search(r'href="(/compare/[\w-]+/)', settled(json.load(answer)["url"]))[1]
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', visitor.get(form))[1]
        body = urlencode({"pasted": prose, "csrfmiddlewaretoken": token}).encode()
        with visitor.opener.open(visitor.url + form, body) as answer:
            address = urlsplit(answer.url).path
        settled(address)
        visitor.opener.open(
            f"{visitor.url}{address}evidence/", f"csrfmiddlewaretoken={token}".encode()
        ).close()
        offsets = re.findall(r'<span[^>]* data-at="(\d+)"', settled(f"{address}evidence/"))
        chosen = np.random.default_rng(0).choice(offsets, CLICKS)
        return [timed(lambda at=at: visitor.get(f"{address}evidence/token/?at={at}"), 1)[0] for at in chosen]


def main():
    by_author = splices.novels(data_folder() / "texts/english100.zip")
    if "speed" not in sys.argv:
        accuracy(by_author, next((int(word) for word in sys.argv[1:] if word.isdecimal()), DRAWS))
    if "accuracy" not in sys.argv:
        speed(by_author)


if __name__ == "__main__":
    main()
