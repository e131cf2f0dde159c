"""Training, scoring and opening chains, beside KenLM's `lmplz`, `build_binary` and `query` from PATH."""

import json
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np

import chains
from chains.language.settings import Settings
from chains.language.tokens import END, START, encode
from chains.threads import cores
from tests.benchmarks.harness import data_folder, print_table, publius, run, timed

HEADER = ["Work", "KenLM", "Command", "Ratio", "Library", "Ratio", "Target"]


def write_tokens(texts, path):
    """A sentence a line, with spaces between the tokens."""
    found = encode([text.prose for text in texts], Settings())
    words = np.array([f"{word} " for word in found.types], object)
    words[START], words[END] = "", "\n"
    path.write_text("".join(words[found.ids]).replace(" \n", "\n"), encoding="utf-8")
    return int((found.ids > END).sum())


def best_run(command, stdin=None, repeats=3):
    return min(run(command, stdin) for _ in range(repeats))


def kenlm_build(tokens, order, folder):
    """The quicker of a tight and a roomy sort buffer, and the smaller peak of the two."""
    arpa, binary = folder / "peer.arpa", folder / "peer.binary"
    command = ["lmplz", "-o", order + 1, "-T", folder, "--text", tokens, "--arpa", arpa, "-S"]
    estimates = [run([*command, memory]) for memory in ("600M", "4G")]
    built = run(["build_binary", arpa, binary])
    peak = max(min(estimate.peak_bytes for estimate in estimates), built.peak_bytes)
    return min(estimates).seconds + built.seconds, peak, binary


def speed_row(work, peer, command, library, target):
    ours = [cell for seconds in (command, library) for cell in (f"{seconds:.2f} s", f"{peer / seconds:.1f}×")]
    return [work, f"{peer:.2f} s", *ours, f"{target}×"]


def measure(archive, held_out, order, folder):
    tokens, path = folder / "tokens.txt", folder / "ours.chain"
    peer, peer_peak, binary = kenlm_build(tokens, order, folder)
    raw = best_run(publius("train", archive, "-o", path, "--order", order))
    raw_library, _ = timed(lambda: chains.train(chains.read(archive), order=order).save(path))
    spaced = best_run(
        publius("train", tokens, "-o", path, "--order", order, "--unit", "spaced", "--split", "line")
    )
    spaced_library, _ = timed(
        lambda: chains.train(chains.read(tokens, raw=True), order=order, unit="spaced", split="line").save(
            path
        )
    )
    query, chain = ["query", "-v", "summary", binary], chains.load(path)
    queried, loading = best_run(query, held_out), best_run(query).seconds
    scored = best_run(publius("score", path, held_out, "--format", "json"))
    scored_library, score = timed(lambda: chain.score(held_out.read_text(encoding="utf-8")))
    theirs = float(re.search(r"including OOVs:\s+(\S+)", queried.output)[1])
    assert json.loads(scored.output)["tokens"] == int(re.search(r"Tokens:\s+(\d+)", queried.output)[1])
    speeds = [
        speed_row(f"Tokens to a saved chain, order {order}", peer, spaced.seconds, spaced_library, 5),
        speed_row(f"Prose to a saved chain, order {order}", peer, raw.seconds, raw_library, 3),
        # KenLM's time to load its model is taken off.
        speed_row(
            f"Scoring {score.tokens / 1e6:.1f} M tokens, order {order}",
            queried.seconds - loading,
            scored.seconds,
            scored_library,
            2,
        ),
    ]
    sizes = [
        order,
        f"{peer_peak / 1e9:.2f} / {max(raw.peak_bytes, spaced.peak_bytes) / 1e9:.2f} GB",
        f"{binary.stat().st_size / 1e6:.0f} / {path.stat().st_size / 1e6:.0f} MB",
        f"{theirs:.4f} / {score.perplexity:.4f}",
        f"{loading * 1000:.0f} / {timed(lambda: chains.load(path))[0] * 1000:.2f} ms",
    ]
    return speeds, sizes


def main():
    if not all(map(shutil.which, ("lmplz", "build_binary", "query"))):
        sys.exit("KenLM's lmplz, build_binary and query must be on PATH; .ci/build-kenlm builds them.")
    data = data_folder()
    with tempfile.TemporaryDirectory() as name:
        folder, whole = Path(name), data / "texts/english100.zip"
        with (
            zipfile.ZipFile(whole) as source,
            zipfile.ZipFile(folder / "part.zip", "w", zipfile.ZIP_DEFLATED) as part,
        ):
            for member in source.namelist()[4::16]:
                part.writestr(member, source.read(member))
        held_out, books = folder / "held.txt", data / "texts/gutenberg"
        unseen = [
            path for name in ("austen*", "joyce*", "federalist_18*") for path in sorted(books.glob(name))
        ]
        write_tokens(chains.read(*unseen), held_out)
        for title, archive in (("100 novels", whole), ("A sixteenth", folder / "part.zip")):
            count = write_tokens(chains.read(archive), folder / "tokens.txt")
            results = [measure(archive, held_out, order, folder) for order in (2, 4)]
            title = f"{title}: {count / 1e6:.1f} M tokens, {cores()} cores"
            print_table(title, HEADER, [row for speeds, _ in results for row in speeds])
            header = ["Order", "Peak memory", "File, with our source", "Held-out perplexity", "Opening"]
            print_table("KenLM / Publius", header, [sizes for _, sizes in results])


if __name__ == "__main__":
    main()
