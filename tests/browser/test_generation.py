import re

from playwright.sync_api import expect


def open_example(page):
    page.goto("/")
    page.get_by_role("button", name="Try Three voices").click()
    expect(page.get_by_role("link", name="Ready")).to_have_count(3)
    expect(page.locator("[data-live]")).to_have_count(0)
    page.goto(page.url.split("?")[0] + "write/")
    expect(page.locator(".sample .prose")).to_be_visible()
    return page.locator(".sample .prose")


def test_controls_rewrite_the_sample_and_the_link_brings_it_back(page):
    sample = open_example(page)
    page.evaluate("window.stayed = true")
    page.get_by_label("Counted in").select_option("words")
    expect(page.locator(".sample footer")).to_contain_text("60 words")
    page.get_by_label("Starts with").fill("The")
    page.get_by_text("Constraints").click()
    page.get_by_label("Contains").fill("zzyzx")
    expect(page.get_by_role("alert")).to_contain_text("not in the texts")
    page.get_by_label("Contains").fill("was")
    expect(sample).to_have_text(re.compile(r"^The\b.*\bwas\b", re.S))
    page.locator("[name=author]").nth(1).check()
    expect(page.get_by_role("slider", name="Share of")).to_have_count(2)
    expect(page.locator(".sample .tint").first).to_be_visible()
    page.get_by_role("slider", name="Share of").first.fill("0")
    expect(page).to_have_url(re.compile("share-[^=]+=0"))
    before = sample.inner_text()
    page.get_by_role("button", name="Write another").click()
    expect(sample).not_to_have_text(before)
    assert page.evaluate("window.stayed")

    written = sample.inner_text()
    page.reload()
    expect(sample).to_have_text(written)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == written
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_text(encoding="utf-8").strip() == written
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="A saved sample")).to_be_visible()
    expect(sample).to_have_text(written)
    page.get_by_role("button", name="Who wrote it?").click()
    expect(page).to_have_url(re.compile("/comparisons/"))


def test_quoting_side_by_side_and_stepping_through(page):
    sample = open_example(page)
    page.locator("[name=author]").nth(2).check()
    page.get_by_label("Side by side").check()
    expect(sample).to_have_count(2)
    page.get_by_label("Step through").check()
    first = page.locator(".odds button").first
    word = first.inner_text()
    first.click()
    expect(sample).to_have_text(word)
    page.get_by_role("button", name="Roll").click()
    expect(sample).to_have_text(re.compile(f"^{re.escape(word)}.+"))
    page.get_by_role("button", name="Step back").click()
    expect(sample).to_have_text(word)

    page.get_by_role("radio", name="Write").check()
    page.get_by_label("Length").fill("12")
    page.get_by_role("slider", name="Order").fill("5")
    expect(page).to_have_url(re.compile("length=12.*order=5"))
    page.locator("a.copied").first.click()
    expect(page.locator("mark")).to_be_visible()
