"""A visit to one page of each kind that can be reached by links."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.test_comparisons import compare

_LINKS = "links => links.filter(a => a.origin == location.origin && !a.download).map(a => a.href)"


def kind_of(address):
    return re.sub(r"[0-9a-f-]{36}|\b\d+\b|(?<=lab/chains/)[\w-]+", "_", urlsplit(address).path)


def settle(page):
    """Wait for the page's jobs and charts."""
    working = "[data-live]:not(#all-jobs), [hx-trigger='load, submit'], [data-until-ready]"
    expect(page.locator(working)).to_have_count(0)
    page.wait_for_load_state()
    expect(page.locator("figure.chart:not([data-drawn]):visible")).to_have_count(0)


def make_some_of_everything(page, questioned):
    """Starting on a corpus's page. Returns the addresses to start a tour from."""
    settle(page)
    corpus = page.url
    page.locator("#compare").click()
    compare(page, questioned)
    expect(page.locator(".verdict")).to_be_visible()
    comparison = page.url
    page.goto(f"{corpus}write/")
    page.get_by_role("button", name="Save").click()
    page.wait_for_url(re.compile("/samples/"))
    return [corpus, comparison, page.url]


def tour(page, *starts):
    """Yields the kind of each page, with the browser on it."""
    waiting, seen = list(starts), set(map(kind_of, starts))
    while waiting:
        address = waiting.pop(0)
        answer = page.request.get(address)
        assert answer.ok, address
        if "html" not in answer.headers["content-type"] or "content-disposition" in answer.headers:
            continue
        page.goto(address)
        settle(page)
        for link in page.locator("a[href]").evaluate_all(_LINKS):
            if kind_of(link) not in seen:
                seen.add(kind_of(link))
                waiting.append(link)
        yield kind_of(address)
