"""A text pasted into the page of a real server, from the request to the saved comparison."""

import csv
import http.client
import json
import re
import tempfile
import time
import zipfile
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np

from tests.benchmarks.harness import data_folder, print_table
from tests.benchmarks.intake import Visitor
from tests.servers import Server, wait_for

TEXTS = 30
TOKEN = "t" * 32


def passages(problem):
    with (problem / "truth.csv").open(encoding="utf-8") as truth:
        names = [row["text"] for row in csv.DictReader(truth) if row["group"] == "2000"]
    with zipfile.ZipFile(problem / "questioned.zip") as archive:
        return [archive.read(name).decode() for name in names[: TEXTS + 1]]


def measure(visitor, form, prose):
    """Seconds until the comparison is worked out and saved, and then until its page has come."""
    body = urlencode({"pasted": prose, "csrfmiddlewaretoken": TOKEN})
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": f"publius_csrf={TOKEN}"}
    connection = http.client.HTTPConnection(urlsplit(visitor.url).netloc)
    started = time.perf_counter()
    connection.request("POST", form, body, headers)
    address = connection.getresponse().headers["Location"]
    answered = time.perf_counter()
    page = visitor.get(address)
    shown = time.perf_counter()
    connection.close()
    assert "side by side" in page, f"The text was not answered in the request: {page.partition('<main')[2]}"
    return answered - started, shown - answered


def main():
    problem = data_folder() / "problems/novels-en"
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder) / "home") as server:
        visitor = Visitor(server.wait_for_kernels())
        request = visitor.upload_request({"known.zip": (problem / "known.zip").read_bytes()})
        with visitor.opener.open(request) as answer:
            corpus = json.load(answer)["url"]
        wait_for(lambda: time.sleep(1) or "data-live" not in visitor.get(corpus), "the fit", 600)
        form = re.search(r'href="(/compare/[\w-]+/)', visitor.get(corpus))[1]
        first, *rest = (measure(visitor, form, prose) for prose in passages(problem))
    rows = [
        [step, *(f"{1000 * seconds:.0f} ms" for seconds in (np.median(times), max(times), cold)), target]
        for step, times, cold, target in zip(
            ["Verdict, colouring and plain likelihoods, saved", "The saved page"],
            np.transpose(rest),
            first,
            ["under 100 ms", "under 200 ms"],
            strict=True,
        )
    ]
    header = ["Step", f"Median of {TEXTS}", "Slowest", "First after a start", "Target"]
    print_table("A 2,000-word text against 33 authors, through the page", header, rows)


if __name__ == "__main__":
    main()
