import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.servers import Server

PATIENCE_MS = 60_000
SERVER_FAULT = re.compile("Traceback|A kernel compiled inside a request")
# Chromium logs every refusal as an error, and tests provoke some on purpose.
REFUSAL = re.compile(r"(status of|Response Status Error Code) 4\d\d")


@pytest.fixture(scope="session")
def chromium():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    return next(found, None) or pytest.skip("Chromium is not installed")


@pytest.fixture(scope="module")
def browser(chromium):
    """Not for the whole session: Django refuses queries while Playwright's event loop is running."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    """`publius serve` as a person runs it: its own worker, on the embedded broker."""
    with Server(tmp_path_factory.mktemp("server") / "home") as server:
        yield server.wait_for_kernels()


@pytest.fixture
def open_page(browser):
    """Opens a page on a server, and fails if the browser or the server complains while it is open."""

    @contextmanager
    def open_page(server, **options):
        complaints = []
        logged_before = len(server.log())

        def note(message):
            missing_asset = "/static/" in message.location.get("url", "") and "status of" in message.text
            if message.type == "error" and (missing_asset or not REFUSAL.search(message.text)):
                complaints.append(f"{message.text} {message.location.get('url', '')}")

        with browser.new_context(base_url=server.url, **options) as context:
            context.set_default_timeout(PATIENCE_MS)
            page = context.new_page()
            page.on("console", note)
            page.on("pageerror", lambda error: complaints.append(str(error)))
            yield page
        log = server.log()[logged_before:]
        assert not SERVER_FAULT.search(log), log
        assert not complaints

    return open_page


@pytest.fixture
def page(server, open_page):
    with open_page(server) as page:
        yield page


@pytest.fixture(params=["embedded", "redis"])
def each_broker_page(request, open_page, tmp_path):
    """A page on a new, empty server, once for each broker."""
    broker = {"REDIS_URL": request.getfixturevalue("redis_server").url} if request.param == "redis" else {}
    with Server(tmp_path / "home", **broker) as server, open_page(server.wait_for_kernels()) as page:
        yield page
