"""Attribution and verification beside their peers: `python -m tests.benchmarks.attribution [NAME...]`.

A name is a folder under `problems/`, or a key of `others` below. Without names, all are run.
"""

import csv
import io
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from chains import attribution, read
from chains.attribution import judging
from chains.attribution.calibration import cllr
from chains.attribution.questioned import Questioned
from tests.benchmarks.harness import data_folder, print_table, publius, run, timed

PEER = [sys.executable, "-m", "tests.benchmarks.attribution_svm"]


def main():
    problems = data_folder() / "problems"
    others = {
        "verification": verification,
        "few": few,
        "many": many,
        "stored": stored,
        "english100": english100,
    }
    names = sys.argv[1:] or [*sorted(folder.name for folder in problems.iterdir()), *others]
    results = [compare(problems / name) for name in names if name not in others]
    if results:
        header = ["Problem", "Length", "Measure", "SVM", "Publius", "ECE", "Sure", "Sure and wrong", "Framed"]
        print_table("Attribution", header, [row for rows, _ in results for row in rows])
        header = ["Problem", "SVM s", "Publius s", "Times as fast", "SVM MB", "Publius MB"]
        print_table("Attribution, from files to verdicts", header, [cost for _, cost in results])
    for name in names:
        if name in others:
            others[name](problems)


def truth_of(problem):
    with (problem / "truth.csv").open(encoding="utf-8", newline="") as file:
        return {row["text"]: row for row in csv.DictReader(file)}


def answers(command, problem, *options):
    """The run, and for each length the columns: author, best, verdict, probability."""
    done = run([*command, problem / "known.zip", problem / "questioned.zip", *options])
    truth, groups = truth_of(problem), defaultdict(list)
    for row in csv.DictReader(io.StringIO(done.output)):
        true = truth[Path(row["text"]).name]
        groups[true["group"]].append(
            (true["author"], row["best"], row["verdict"], row.get("probability", "0"))
        )
    return done, {group: np.array(rows).T for group, rows in groups.items()}


def accuracy(author, best, verdict, probability):
    return (author == verdict)[author != ""].mean()


def macro_f1(author, best, verdict, probability):
    pairs = [(author == name, verdict == name) for name in set(author) - {""}]
    return np.mean([2 * (true & said).sum() / (true.sum() + said.sum()) for true, said in pairs])


def honesty(author, best, verdict, probability):
    stated, right = probability.astype(float), author == best
    gaps = np.bincount((stated * 10).astype(int).clip(max=9), stated - right)
    sure, outsiders = stated >= 0.95, author == ""
    figures = [np.abs(gaps).sum() / len(stated), sure.mean(), (~right[sure]).sum() / max(1, sure.sum())]
    framed = f"{(verdict[outsiders] != '').mean():.3f}" if outsiders.any() else ""
    return [*(f"{figure:.3f}" for figure in figures), framed]


def compare(folder):
    """A folder of several problems is averaged for accuracy and F1, and pooled for the rest."""
    ours, peers, is_open = [], [], False
    for problem in sorted(truth.parent for truth in folder.glob("**/truth.csv")):
        is_open = not all(row["author"] for row in truth_of(problem).values())
        ours.append(answers(publius("attribute"), problem, "--format", "csv", *["--closed"] * (not is_open)))
        peers.append(answers(PEER, problem))
    label, measure = ("macro-F1", macro_f1) if is_open or len(ours) > 1 else ("accuracy", accuracy)
    rows = []
    for group in sorted(ours[0][1], key=lambda name: (len(name), name)):
        means = [f"{np.mean([measure(*groups[group]) for _, groups in side]):.3f}" for side in (peers, ours)]
        pooled = np.hstack([groups[group] for _, groups in ours])
        rows.append([folder.name, group, label, *means, *honesty(*pooled)])
    seconds = [sum(done.seconds for done, _ in side) for side in (peers, ours)]
    peaks = [max(done.peak_bytes for done, _ in side) // 10**6 for side in (peers, ours)]
    return rows, [folder.name, *(f"{value:.1f}" for value in (*seconds, seconds[0] / seconds[1])), *peaks]


def verification(problems):
    """Each known author is the suspect in turn; the outsiders' passages are the false cases."""
    from tests.benchmarks import attribution_lambdag as lambdag

    problem = problems / "novels-en-open"
    known, questioned = read(problem / "known.zip"), read(problem / "questioned.zip")
    truth = truth_of(problem)
    author, length = np.array(
        [[truth[text.name][key] for key in ("author", "group")] for text in questioned]
    ).T
    fit = attribution.fit(known)
    texts = (Questioned(fit, text.prose) for text in questioned)
    ours = np.log([[judging.verify(text, name, "", ()).ratio for name in fit.candidates] for text in texts])
    true = author[:, None] == np.array(fit.candidates)
    cases = true | (author == "")[:, None]
    scores = lambdag.score(known, questioned, fit.candidates, cases)
    rows = []
    for group in sorted(set(length), key=int):
        at = cases & (length == group)[:, None]
        costs = [
            cllr(side[at & true], side[at & ~true]) for side in (lambdag.calibrate(scores, true, at), ours)
        ]
        rows.append([group, *(f"{cost:.3f}" for cost in costs), f"{1 - costs[1] / costs[0]:.0%}"])
    print_table("One suspect: Cllr on novels-en-open", ["Words", "LambdaG", "Publius", "Lower by"], rows)


def few(problems):
    """Handfuls of English or German novelists, with the rest as outsiders, at 500 and 2,000 words."""
    draw, found = random.Random(0), defaultdict(list)
    for problem in (problems / "novels-en", problems / "novels-de"):
        known, truth = read(problem / "known.zip"), truth_of(problem)
        asked = [text for text in read(problem / "questioned.zip") if truth[text.name]["group"] != "100"]
        for size in (2, 3, 5) * 6:
            chosen = draw.sample(sorted({text.author for text in known}), size)
            fit = attribution.fit(text for text in known if text.author in chosen)
            for inside, count in ((True, 70), (False, 30)):
                for text in draw.sample(
                    [one for one in asked if (truth[one.name]["author"] in chosen) == inside], count
                ):
                    verdict = fit.judge(text.prose)
                    right = verdict.verdict == truth[text.name]["author"]
                    found[size].append((inside, bool(verdict.verdict), right, verdict.probability))
    rows = []
    for size, cases in found.items():
        inside, named, right, stated = np.array(cases).T
        figures = (right[inside > 0], named[inside == 0], stated[named > 0], right[named > 0])
        rows.append([size, *(f"{figure.mean():.2f}" for figure in figures)])
    header = ["Candidates", "Authors found", "Framed", "Verdicts' mean probability", "Verdicts right"]
    print_table("Few candidates, and three texts in ten by outsiders", header, rows)


def many(problems):
    """Each novel is cut into ten "authors", which measures cost and not accuracy."""
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(read(problems.parent / "texts" / "english100.zip")):
            for part in range(20):
                piece = text.prose[part * len(text.prose) // 20 :][:5_000]
                (Path(folder) / f"A{number}x{part // 2}_{part}.txt").write_text(piece, encoding="utf-8")
        done = run(publius("attribute", folder, problems / "federalist" / "questioned.zip"))
    print_table(
        "1,000 candidates", ["Seconds", "Peak MB"], [[f"{done.seconds:.1f}", done.peak_bytes // 10**6]]
    )


def stored(problems):
    problem = problems / "novels-en"
    truth = truth_of(problem)
    text = next(text for text in read(problem / "questioned.zip") if truth[text.name]["group"] == "2000")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "fit"
        attribution.fit(read(problem / "known.zip")).save(path)
        seconds, _ = timed(lambda: attribution.load(path).judge(text.prose).best, repeats=5)
        row = [f"{seconds * 1000:.0f}", path.stat().st_size // 10**6]
    print_table("A stored fit: 2,000 words, 33 authors", ["Open and judge, ms", "File, MB"], [row])


def english100(problems):
    questioned = problems / "federalist" / "questioned.zip"
    done = run(publius("attribute", problems.parent / "texts" / "english100.zip", questioned))
    print_table(
        "Fitting english100", ["Seconds", "Peak MB"], [[f"{done.seconds:.1f}", done.peak_bytes // 10**6]]
    )


if __name__ == "__main__":
    main()
