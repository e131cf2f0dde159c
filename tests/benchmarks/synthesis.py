"""Training and generating beside markovify, constrained sentences, and the writing page."""

import json
import random
import statistics
import string
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

import markovify

import chains
from chains.synthesis import memory
from tests.benchmarks.harness import data_folder, print_table, timed
from tests.benchmarks.intake import Visitor
from tests.servers import Server, wait_for


def first_characters(texts, size):
    return "\n\n".join(text.prose for text in texts)[:size].rpartition("\n\n")[0]


def words_a_second(write):
    seconds, sentences = timed(write)
    return sum(len(sentence.split()) for sentence in sentences if sentence) / seconds


def beside_markovify(prose):
    peer_seconds, compiled = timed(lambda: markovify.Text(prose).compile(inplace=True), repeats=2)
    seconds, chain = timed(lambda: chains.train(prose))
    rows = [
        [
            "Training, order 2",
            f"{peer_seconds:.2f} s",
            f"{seconds:.3f} s",
            f"{peer_seconds / seconds:.0f}×",
            "10×",
        ]
    ]
    plain = markovify.Text(prose)
    contests = [
        (
            "Sentences, copying unchecked",
            lambda: [compiled.make_sentence(test_output=False) for _ in range(10_000)],
            False,
            10,
        ),
        ("Sentences, copying limited", lambda: [plain.make_sentence() for _ in range(200)], True, 100),
    ]
    for work, peer, original, target in contests:
        theirs = words_a_second(peer)
        ours = words_a_second(
            lambda original=original: [
                s.text for s in chains.generate(chain, count=10_000, original=original)
            ]
        )
        rows.append(
            [work, f"{theirs:,.0f} words/s", f"{ours:,.0f} words/s", f"{ours / theirs:.0f}×", f"{target}×"]
        )
    print_table(
        f"Beside markovify, on {len(prose) / 1e6:.0f} MB",
        ["Work", "markovify", "Publius", "Ratio", "Target"],
        rows,
    )


def milliseconds(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return (time.perf_counter() - started) * 1000


def summary(work, times):
    return [work, f"{statistics.median(times):.0f} ms", f"{max(times):.0f} ms"]


def constrained(prose):
    """Every request is a new one, so none is answered from remembered weights."""
    chain, draw = chains.train(prose), random.Random(0)
    counts = dict(zip(chain.vocabulary.types, chain.model.trie.counts().tolist(), strict=False))
    rare = [word for word, count in counts.items() if count == 1 and word.isalpha()]
    usual = [word for word, count in counts.items() if 20 < count < 500 and word.isalpha()]
    endings = [word for word in usual if chain.probability(".", [word]) > 0.1]
    kinds = {
        "Starts with a word": lambda: {"start": f"The {draw.choice(usual)}"},
        "Exactly n words": lambda: {"words": draw.randrange(3, 40), "sentences": 1},
        "Contains a word that occurs once": lambda: {"contain": draw.choice(rare)},
        "Ends with a word": lambda: {"end": draw.choice(endings)},
        "Contains two words": lambda: {"contain": draw.sample(usual, 2)},
        "Start, contain, end, never and 10 to 25 words": lambda: {
            "start": "She", "contain": draw.choice(usual), "end": draw.choice(endings),
            "never": ["very", "upon"], "min_words": 10, "max_words": 25,
        },
    }  # fmt: skip
    memory.forget()
    rows = [summary("The chain's first sentence, which builds its index", [milliseconds(chain.generate)])]
    rows += [
        summary(kind, [milliseconds(chain.generate, seed=n, **ask()) for n in range(25)])
        for kind, ask in kinds.items()
    ]
    print_table(
        f"One sentence on {len(prose) / 1e6:.0f} MB (target: 200 ms)",
        ["Request", "Median", "Slowest of 25"],
        rows,
    )


def page(prose):
    """A new control's answer over HTTP, as the page's script asks for it."""
    controls = {
        "Seed": lambda n: f"seed={n}",
        "Length": lambda n: f"measure=words&length={30 + 7 * n}",
        "Temperature": lambda n: f"temperature={0.5 + n / 20:.2f}",
        "Top-p": lambda n: f"top_p={1 - n / 40:.3f}",
        "Order": lambda n: f"order={n % 6}",
        "Longest copied run": lambda n: f"max_copy={6 + n}",
        "Contains": lambda n: f"contain={prose.split()[-200 * n - 1].strip(string.punctuation) or 'a'}",
        "Step through": lambda n: f"mode=step&start={'The' if n % 2 else 'She'}",
    }
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder) / "home") as server:
        visitor = Visitor(server.wait_for_kernels())
        with visitor.opener.open(visitor.upload_request({"Novelist/novels.txt": prose.encode()})) as answer:
            corpus = json.load(answer)["url"]
        wait_for(lambda: ">Ready<" in (shown := visitor.get(corpus)) and "data-live" not in shown, "training")
        visitor.opener.addheaders.append(("HX-Target", "result"))
        for order in (5, 2):
            wait_for(
                lambda order=order: "Write another" in visitor.get(f"{corpus}write/?order={order}"), "a chain"
            )
        rows = [
            summary(
                name,
                [milliseconds(visitor.get, f"{corpus}write/?{quote(query(n), '=&')}") for n in range(25)],
            )
            for name, query in controls.items()
        ]
    print_table(
        "The writing page, on the same text (target: 100 ms)", ["Changed", "Median", "Slowest of 25"], rows
    )


def main():
    texts = chains.read(data_folder() / "texts/english100.zip")[:20]
    beside_markovify(first_characters(texts, 5_000_000))
    constrained(first_characters(texts, 6_000_000))
    page(first_characters(texts, 6_000_000))


if __name__ == "__main__":
    main()
