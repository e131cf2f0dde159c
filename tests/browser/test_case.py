import json
import re

import pytest
from playwright.sync_api import expect

from tests.attribution.authors import corpus, write
from tests.browser.test_comparisons import compare, upload
from tests.corpora.factories import zipped

BY_ADA, BY_BRAM = (
    "\n\n".join(write(author, 200, seed) for seed in range(50, 70)) for author in ("Ada", "Bram")
)


@pytest.fixture(scope="module")
def saved():
    return {}


@pytest.fixture
def comparison(page, saved, tmp_path):
    """On the page of a text that is half Ada's and half Bram's, long enough for its analyses to be jobs."""
    if not saved:
        known = corpus(["Ada", "Bram", "Cleo"], works=3)
        (tmp_path / "known.zip").write_bytes(zipped({text.name: text.prose for text in known}))
        upload(page, tmp_path / "known.zip", authors=3)
        saved["corpus"] = page.url
        page.locator("#compare").click()
        compare(page, f"{BY_ADA}\n\n{BY_BRAM}")
        expect(page.locator(".verdict")).to_be_visible()
        saved["comparison"] = page.url
    page.goto(saved["comparison"])
    return page


def click_chart(page, key, across):
    figure = page.locator(f"#chart-{key} figure[data-drawn]")
    figure.scroll_into_view_if_needed()
    box = figure.locator(".nsewdrag").bounding_box()
    point = box["x"] + across * box["width"], box["y"] + box["height"] / 2
    page.mouse.move(*point)
    expect(figure.locator(".hovertext").first).to_be_attached()
    page.mouse.click(*point)


def saved_file(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def test_evidence_by_click_by_key_by_phrase_and_by_chart(comparison):
    page, usage = comparison, comparison.locator("#usage")
    page.get_by_role("link", name="Evidence").click()
    expect(page.locator(".lead")).to_contain_text("The evidence puts")
    tokens = page.locator(".tokens [data-at]")
    tokens.nth(2).click()
    expect(usage.locator("h3")).to_have_text(" ".join(BY_ADA.split()[:3]))
    expect(usage.locator("blockquote a").first).to_have_attribute("href", re.compile("/passages/"))
    page.keyboard.press("ArrowRight")
    expect(usage.locator("h3")).to_have_text(" ".join(BY_ADA.split()[1:4]))
    phrase = page.locator("#table-habits .phrase").first
    phrase.click()
    expect(usage.locator("h3")).to_have_text(phrase.inner_text())

    expect(page.locator(".part")).to_have_count(1)
    click_chart(page, "running-total", 0.9)
    expect(page.locator(".part:not([data-start='0']) .chosen")).to_be_in_viewport()
    assert int(page.locator(".chosen").get_attribute("data-at")) > len(BY_ADA) + 0.6 * len(BY_BRAM)
    views = json.loads(saved_file(page, page.locator("#table-views").get_by_role("link", name="JSON")))
    assert views["columns"][-1] == "Cleo"

    page.get_by_label("against").select_option("Cleo")
    page.get_by_role("button", name="Weigh").click()
    expect(page.locator(".lead")).to_contain_text("ahead of Cleo")
    page.locator(".part p").last.click()
    page.locator(".reader").evaluate("reader => reader.scrollTop = reader.scrollHeight")
    expect(page.locator(".part").nth(1)).to_be_attached()


def test_the_rolling_plot_leads_to_the_passage_on_a_phone(comparison):
    page = comparison
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("link", name="Who wrote which part").click()
    expect(page.locator(".lead")).to_contain_text("change hands once")
    click_chart(page, "rolling", 0.8)
    expect(page.locator(".stretch:has(.chosen) .holder")).to_contain_text("Bram")
    expect(page.locator(".chosen")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_self_test_and_the_map_of_a_corpus(comparison, saved):
    page = comparison
    page.goto(saved["corpus"])
    page.get_by_role("link", name="Self-test").click()
    expect(page.locator("figure[data-drawn]")).to_have_count(3)
    assert b"Cleo" in saved_file(page, page.locator("#chart-confusion [data-export=svg]"))
    page.get_by_role("link", name="Map", exact=True).click()
    expect(page.locator(".lead")).to_contain_text("9 of 9")
    expect(page.locator("figure[data-drawn]")).to_have_count(5)
    assert saved_file(page, page.locator("#chart-work-tree [data-export=png]")).startswith(b"\x89PNG")
    page.locator("#table-characteristic .passage a").first.click()
    expect(page.locator("mark#passage")).to_be_visible()


def test_the_report_opens_offline_and_prints(comparison, tmp_path):
    page = comparison
    verdict = page.locator(".verdict .lead").inner_text()
    page.get_by_role("link", name="Report").click()
    (tmp_path / "report.html").write_bytes(
        saved_file(page, page.get_by_role("link", name="Download the report"))
    )
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#verdict .lead")).to_have_text(verdict)
    assert saved_file(page, page.locator("[download='stretches.csv']")).startswith(b"\xef\xbb\xbfAuthor,")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 660, "height": 900})  # A4, less its margins
    expect(page.locator("figure svg:visible")).to_have_count(11)
    expect(page.locator("[download]:visible")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 660
