"""From upload to every chain ready, through a real server, with a person reloading the corpus meanwhile."""

import json
import re
import tempfile
import time
import urllib.request
import uuid
import zipfile
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import data_folder, print_table
from tests.servers import Server

SMALL_FILES, SMALL_BYTES, SMALL_AUTHORS = 5_000, 3_000, 50


def small_files(novels):
    """Passages the size of a news story, in a folder for each author."""
    each = SMALL_FILES // SMALL_AUTHORS
    files = {}
    with zipfile.ZipFile(novels) as archive:
        large = [one for one in archive.infolist() if one.file_size > (each + 5) * SMALL_BYTES]
        for author, member in enumerate(large[:SMALL_AUTHORS]):
            prose = archive.read(member).decode(errors="replace")
            for number in range(each):
                passage = prose[number * SMALL_BYTES : (number + 1) * SMALL_BYTES]
                files[f"small/Author {author}/{number}.txt"] = passage.encode()
    assert len(files) == SMALL_FILES
    return files


class Visitor:
    def __init__(self, server):
        self.url, self.log = server.url, server.log
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )

    def get(self, path):
        with self.opener.open(self.url + path) as answer:
            return answer.read().decode()

    def upload_request(self, files):
        """What the first page's script sends."""
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get("/"))[1]
        boundary = uuid.uuid4().hex
        parts = [('name="paths"', json.dumps(list(files)).encode())]
        parts += [('name="files"; filename="file"', data) for data in files.values()]
        body = b"".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {field}\r\n\r\n".encode() + data + b"\r\n"
            for field, data in parts
        )
        headers = {
            "Content-Type": f"multipart/form-data; boundary={boundary}",
            "Accept": "application/json",
            "X-CSRFToken": token,
        }
        return urllib.request.Request(
            f"{self.url}/corpora/upload/", body + f"--{boundary}--\r\n".encode(), headers
        )


def measure(visitor, files):
    """Seconds until every author's chain is ready, the page times meanwhile, and what the page then says."""
    request = visitor.upload_request(files)
    started = time.perf_counter()
    with visitor.opener.open(request) as answer:
        corpus = json.load(answer)["url"]
    waits = []
    while True:
        asked = time.perf_counter()
        page = visitor.get(corpus)
        waits.append(time.perf_counter() - asked)
        totals = re.search(r"in ([\d,]+) works?\s+by (\d+) author", page)
        if totals and page.count(">Ready<") == int(totals[2]):
            return time.perf_counter() - started, waits, totals
        assert "Try again" not in page, f"A job failed. The server's log ends:\n{visitor.log()[-3000:]}"
        assert asked - started < 600, "The corpus never became ready."
        time.sleep(0.5)


def main():
    novels = data_folder() / "texts/english100.zip"
    uploads = {
        "english100.zip": {novels.name: novels.read_bytes()},
        f"{SMALL_FILES:,} files of {SMALL_BYTES / 1000:g} kB": small_files(novels),
    }
    rows = []
    for name, files in uploads.items():
        # A server for each, so that the checks and the attribution fit of one do not run into the next.
        with tempfile.TemporaryDirectory() as folder, Server(Path(folder) / "home") as server:
            visitor = Visitor(server.wait_for_kernels())
            measure(visitor, {"Ann/one.txt": b"The cat sat down."})  # so that the worker has started
            seconds, waits, totals = measure(visitor, files)
        pages = (f"{1000 * wait:.0f} ms" for wait in (np.median(waits), max(waits)))
        rows.append([name, totals[1], totals[2], f"{seconds:.1f} s", "under 30 s", *pages])
    header = [
        "Upload",
        "Works",
        "Authors",
        "Ready to generate",
        "Target",
        "Page meanwhile, median",
        "Slowest",
    ]
    print_table("Intake", header, rows)


if __name__ == "__main__":
    main()
