"""The manual's commands, and the docs page, against a real server."""

import os
import re
import shutil
import subprocess

import pytest

from publius.corpora.examples import VOICES
from tests.api.accounts import make_accounts
from tests.browser.conftest import browser, chromium, open_page  # noqa: F401
from tests.servers import ROOT, Server, program

EXAMPLE = re.compile(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)
BREAK = "-- next example --\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("api") / "home"
    accounts = make_accounts(home, 1)
    with Server(home) as server:
        server.token = accounts[0]["token"]
        yield server.wait_for_kernels()


def test_the_examples_run_and_print_what_the_manual_shows(server, tmp_path):
    bash, *_ = map(program, ("bash", "curl", "jq"))
    manual = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    examples = EXAMPLE.findall(manual)
    assert len(examples) == manual.count("```sh") > 10
    shutil.make_archive(tmp_path / "authors", "zip", VOICES)
    shutil.copy(VOICES / "Questioned/An Unsigned Note.txt", tmp_path / "letter.txt")
    script = "".join(f"{commands}printf '%s' '{BREAK}'\n" for commands, _ in examples)
    ran = subprocess.run(
        [bash, "-euo", "pipefail", "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PUBLIUS": server.url, "TOKEN": server.token, "no_proxy": "*"},
        capture_output=True,
        encoding="utf-8",
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    for (commands, shown), printed in zip(examples, ran.stdout.split(BREAK), strict=False):
        assert not shown or printed.strip() == shown.strip(), commands
    assert len((tmp_path / "lines.txt").read_text(encoding="utf-8").splitlines()) == 50
    assert not re.search("Traceback|A kernel compiled inside a request", server.log())


def test_the_docs_page_makes_a_call_under_the_content_security_policy(server, open_page):  # noqa: F811
    with open_page(server) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        assert "script-src 'self';" in page.goto("/api/docs").headers["content-security-policy"]
        page.get_by_role("button", name="Authorize", exact=True).click()
        page.locator(".auth-container input").fill(server.token)
        page.locator(".auth-container button.authorize").click()
        page.locator(".auth-container .btn-done").click()
        page.get_by_text("Your name and quotas").click()
        page.get_by_role("button", name="Execute").click()
        page.get_by_text('"teacher"').wait_for()
        assert all(url.startswith((server.url, "data:", "blob:")) for url in asked)
