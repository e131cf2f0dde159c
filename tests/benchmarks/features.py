"""Every feature through every interface, on inputs that no other benchmark uses, and on english100.

python -m tests.benchmarks.features [library] [commands] [server] [start] [growth]
"""

import re
import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from pathlib import Path

import chains
from chains import attribution, case, markov
from chains.warmup import warm_up
from tests.benchmarks.harness import data_folder, print_table, publius, run, timed
from tests.servers import Server, Visitor, wait_for

SLOW_PAGE = 0.2


def inputs(folder):
    """For each input, an archive of known texts and a questioned file. One book stands in for two authors."""
    texts = data_folder() / "texts"
    novel = texts / "gutenberg/dickens_great_expectations_1400-8.txt"
    books = {
        "Paragraph": chains.read(novel)[0].prose[50_000:52_000],
        "Novel": chains.read(novel)[0].prose,
        "German": chains.read(texts / "gutenberg/nietzsche_zarathustra_7205-8.txt")[0].prose,
        "Japanese": chains.read(texts / "formats/soseki_shiftjis.txt")[0].prose,
    }
    for name, prose in books.items():
        fifth = len(prose) // 5
        with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
            for part in range(4):
                archive.writestr(f"{'AB'[part // 2]}/{part}.txt", prose[part * fifth : (part + 1) * fifth])
        (folder / f"{name}.txt").write_text(prose[4 * fifth :], encoding="utf-8")
        yield name, folder / f"{name}.zip", folder / f"{name}.txt"
    (emma,) = chains.read(texts / "gutenberg/austen_emma_158.txt")
    (folder / "novel.txt").write_text(emma.prose, encoding="utf-8")
    yield "english100", texts / "english100.zip", folder / "novel.txt"


class Table:
    def __init__(self, title):
        self.title, self.rows, self.columns = title, defaultdict(dict), []

    def time(self, row, column, work, twice=True):
        """The first call and, if `twice`, the one after it."""
        runs = [timed(work, repeats=1) for _ in range(1 + twice)]
        self.put(row, column, " / ".join(f"{1000 * seconds:,.0f}" for seconds, _ in runs))
        return runs[-1][1]

    def put(self, row, column, cell):
        self.columns += [column] * (column not in self.columns)
        self.rows[row][column] = cell

    def print(self):
        rows = [
            [name, *(cells.get(column, "") for column in self.columns)] for name, cells in self.rows.items()
        ]
        print_table(self.title, ["", *self.columns], rows)


def library(folder):
    warm_up()
    table = Table("Library, ms: first call / second")

    def measure(name, archive, questioned):
        known, (text,) = table.time("Read", name, lambda: chains.read(archive)), chains.read(questioned)
        chain = table.time("Train", name, lambda: chains.train(known))
        table.time("Score", name, lambda: chain.score(text.prose))
        table.time("Generate 100 words", name, lambda: chain.generate(words=100, seed=1))
        table.time("Lab: long run", name, lambda: markov.from_text_chain(chain).stationary)
        fit = table.time("Fit and self-test", name, lambda: attribution.fit(known), twice=False)
        table.time("Verdict", name, lambda: fit.judge(text.prose))
        concordance = table.time("Concordance", name, lambda: case.Concordance.of(known), twice=False)
        table.time("Evidence", name, lambda: case.weigh(fit, concordance, text.prose, *fit.candidates[:2]))
        table.time("Who wrote which part", name, lambda: case.segment(fit, text.prose))
        table.time("Map", name, lambda: case.draw_map(concordance, text), twice=False)

    for given in inputs(folder):
        measure(*given)
    table.print()


def commands(folder):
    table, chain = Table("Command line, ms, each from files in a new process"), folder / "one.chain"
    for name, archive, questioned in inputs(folder):
        for command in (
            ["text", questioned],
            ["train", archive, "-o", chain],
            ["score", chain, questioned],
            ["generate", chain, "--words", 100],
            ["lab", chain],
            ["attribute", archive, questioned],
            ["parts", archive, questioned],
            ["report", archive, questioned, "-o", folder / "report.html"],
        ):
            table.put(f"`{command[0]}`", name, f"{1000 * run(publius(*command)).seconds:,.0f}")
    table.print()


class Browser(Visitor):
    """Waits for a page as its script would, and notes each response that is slow."""

    def __init__(self, url):
        super().__init__(url)
        self.responses = []

    def fetch(self, path):
        seconds, answer = timed(lambda: self.get(path), repeats=1)
        self.responses.append((seconds, re.sub(r"[0-9a-f-]{36}", "…", path)))
        assert answer.status_code < 400, f"{answer.status_code} for {path}"
        return self.fetch(answer.headers["Location"]) if answer.is_redirect else answer.text

    def finished(self, path):
        while 'hx-trigger="load, submit"' in (page := self.fetch(path)) or "data-live" in page:
            assert "Try again" not in page, f"A job failed at {path}"
            time.sleep(0.1) if "data-live" in page else self.post(path)
        return page

    def submit(self, path, form=None, **options):
        address = self.post(path, form, **options).headers["Location"]
        self.finished(address)
        return address

    def api(self, path, body=None, **options):
        """Repeats a call that had to give up waiting."""
        while True:
            method, address = "POST" if body or options else "GET", f"{self.url}/api/{path}"
            answer = self.session.request(method, address, params={"wait": 60}, json=body, **options)
            assert answer.ok or answer.status_code == 409, answer.text
            if answer.ok and not answer.json().get("working"):
                return answer.json()


def server(folder):
    pages, api = (
        Table("Pages, ms until finished: first visit / second"),
        Table("API, ms: first call / second"),
    )
    responses = []

    def by_page(browser, name, archive, prose):
        files = {"files": (archive.name, archive.read_bytes())}
        upload = lambda: browser.submit("/corpora/upload/", files=files)  # noqa: E731
        corpus = pages.time("Upload, train and fit (jobs)", name, upload, twice=False)
        overview = browser.fetch(corpus)
        chain = re.search(r'href="/chains/([\w-]+)/"', overview)[1]
        ask = lambda: browser.submit(corpus.replace("corpora", "compare"), {"pasted": prose})  # noqa: E731
        comparison = pages.time("Compare", name, ask)
        lab = pages.time("Send to the lab", name, lambda: browser.submit(f"/lab/from-chain/{chain}/"))
        for row, path in {
            "Corpus": corpus,
            "Text": re.search(r'href="(/texts/[\w-]+/)"', browser.fetch(f"{corpus}texts/"))[1],
            "Chain": f"/chains/{chain}/",
            "Write": f"{corpus}write/",
            "Verdict": comparison,
            "Evidence": f"{comparison}evidence/",
            "Click on a token": f"{comparison}evidence/token/?at=200",
            "Who wrote which part": f"{comparison}parts/",
            "Self-test": f"{comparison}self-test/",
            "Map": f"{comparison}map/",
            "Report": f"{comparison}report/",
            "Lab: long run": f"{lab}long-run/",
        }.items():
            pages.time(row, name, lambda path=path: browser.finished(path))
        responses.extend((seconds, f"{path} ({name})") for seconds, path in browser.responses)

    def by_api(browser, name, archive, prose):
        def upload():
            made = browser.api("uploads", files={"files": (archive.name, archive.read_bytes())})
            return browser.api(f"corpora/{made['corpus']}")["id"]

        corpus = api.time("Upload, train and fit (jobs)", name, upload, twice=False)
        author = api.time("List authors", name, lambda: browser.api(f"corpora/{corpus}/authors"))["items"][0]
        asked = {"corpus": corpus, "authors": [author["id"]], "words": 100}
        chain = api.time("Generate 100 words", name, lambda: browser.api("generate", asked))["voices"][0][
            "chain"
        ]
        api.time("Score", name, lambda: browser.api(f"chains/{chain}/score", {"text": prose}))
        api.time("Compare", name, lambda: browser.api("comparisons", {"corpus": corpus, "text": prose}))
        answers = f"lab/chains/{browser.api('lab/chains', {'chain': chain})['id']}/answers"
        api.time("Lab: long run", name, lambda: browser.api(answers, {"question": "long_run"}))

    for measure in (by_page, by_api):
        with Server(folder / measure.__name__) as running:
            for name, archive, questioned in inputs(folder):
                measure(Browser(running.wait_for_kernels().url), name, archive, questioned.read_text("utf-8"))
    pages.print()
    slow = [
        [path, f"{1000 * seconds:.0f}"] for seconds, path in sorted(responses)[::-1] if seconds > SLOW_PAGE
    ]
    print_table(
        f"Of {len(responses):,} responses, those over {1000 * SLOW_PAGE:.0f} ms", ["Page", "ms"], slow
    )
    api.print()


def start(folder):
    def first_page():
        with Server(folder / "home") as running:
            wait_for(lambda: Visitor(running.url).get("/").ok, "the first page")
            return time.perf_counter()

    first_page()
    began = time.perf_counter()
    rows = [["A second start, to a working page", f"{first_page() - began:.2f}", 4]]
    rows.append(["`publius --help`", f"{min(run(publius('--help')) for _ in range(5)).seconds:.2f}", 0.3])
    print_table("Starting", ["", "Seconds", "Target"], rows)


def growth(folder):
    """The first tenth of each novel, beside the whole, so that the authors are the same."""
    whole, tenth = data_folder() / "texts/english100.zip", folder / "tenth.zip"
    with zipfile.ZipFile(tenth, "w") as archive:
        for text in chains.read(whole):
            archive.writestr(text.name, text.prose[: len(text.prose) // 10])
    questioned, chain = data_folder() / "problems/federalist/questioned.zip", folder / "one.chain"
    work = {
        "`train`": lambda known: ["train", known, "-o", chain, "--order", 4],
        "`generate`": lambda known: ["generate", chain, "--contain", "carriage"],
        "`attribute`": lambda known: ["attribute", known, questioned],
        "`map`": lambda known: ["map", known],
    }
    small, large = (
        {name: run(publius(*command(known))) for name, command in work.items()} for known in (tenth, whole)
    )
    rows = [
        [
            name,
            *(
                f"{a / unit:.1f} → {b / unit:.1f} ({b / a:.1f}×)"
                for a, b, unit in zip(small[name], large[name], (1, 1e9), strict=False)
            ),
        ]
        for name in work
    ]
    print_table("A tenth of each novel of english100, and the whole", ["", "Seconds", "Peak GB"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (library, commands, server, start, growth)}
    for chosen in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[chosen](Path(scratch))
