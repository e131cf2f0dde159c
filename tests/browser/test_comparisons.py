import re
import zipfile

from playwright.sync_api import expect

from tests.comparisons.voices import CAPTAIN, KNOWN, LADY, UNSEEN
from tests.corpora.factories import zipped


def upload(page, archive, authors):
    """Make a corpus, and wait on its page until the worker has nothing left to do."""
    page.goto("/")
    page.get_by_label("Choose files").set_input_files(archive)
    expect(page.get_by_role("link", name="Ready")).to_have_count(authors)
    expect(page.locator("[data-live]")).to_have_count(0)


def voices(page, tmp_path):
    members = {f"{name}/{n}.txt": prose for name, works in KNOWN.items() for n, prose in enumerate(works)}
    members |= {f"Questioned/By {name}.txt": UNSEEN[name] for name in (CAPTAIN, LADY)}
    (tmp_path / "voices.zip").write_bytes(zipped(members))
    upload(page, tmp_path / "voices.zip", authors=3)
    page.locator("#compare").click()


def compare(page, prose):
    page.get_by_label("Paste the text").fill(prose)
    page.get_by_role("button", name="Compare").click()


def test_from_the_federalist_to_a_sentence_of_hamilton_and_a_verdict(real_data, each_broker_page):
    page, problem = each_broker_page, real_data / "problems/federalist"
    upload(page, problem / "known.zip", authors=3)
    corpus = page.url
    page.get_by_role("link", name="Write as Hamilton").click()
    expect(page.locator("div:has(> article.sample) .author")).to_have_text("Hamilton")
    expect(page.locator(".sample .prose").first).to_contain_text(re.compile(r"\w+ \w+.*[.?!]"))

    page.goto(corpus)
    page.locator("#compare").click()
    with zipfile.ZipFile(problem / "questioned.zip") as disputed:
        paper = {"name": "paper.txt", "mimeType": "text/plain", "buffer": disputed.read("q0006.txt")}
    page.get_by_label("Or drop files here").set_input_files(paper)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".verdict .lead")).to_have_text(re.compile(r"^Madison .*\(probability "))
    for name in ("Hamilton", "Jay", "Madison"):
        cells = page.get_by_role("row", name=name).get_by_role("cell").all_inner_texts()
        likelihood, bits, perplexity = (float(cell.replace(",", "")) for cell in cells[1:4])
        assert likelihood < -1000
        assert abs(2**bits / perplexity - 1) < 0.01
    for who in range(3):
        assert page.locator(f".prose .who-{who}").count() > 50


def test_a_table_a_known_work_and_other_likelihoods(page, tmp_path):
    voices(page, tmp_path)
    page.get_by_role("button", name="Compare").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_text(encoding="utf-8-sig").startswith("text,best,verdict,probability")
    for first in (CAPTAIN, LADY):
        page.get_by_role("link", name="Likeliest candidate").click()
        expect(page.locator("tbody th").first).to_have_text(f"By {first}")

    page.get_by_role("link", name="Compare another").click()
    compare(page, KNOWN[LADY][0])
    expect(page.get_by_text(re.compile(f"{LADY}/0.txt.*redone"))).to_be_visible()
    page.get_by_role("link", name="Plain likelihoods").click()
    page.get_by_label("Smoothing").select_option("mle")
    page.get_by_role("button", name="Score the text").click()
    expect(page.get_by_text("Probability 0: never wrote")).to_have_count(3)

    page.get_by_role("link", name="Compare another").click()
    page.get_by_label("Question", exact=True).select_option(label=f"Did {LADY} write it?")
    expect(page.get_by_label("certainly one of the candidates")).to_be_hidden()
    compare(page, UNSEEN[LADY])
    expect(page.locator(".stats")).to_contain_text(f"support for {LADY}")


def test_a_long_text_loads_as_it_is_read_and_colours_can_be_switched_off(page, tmp_path):
    voices(page, tmp_path)
    page.set_viewport_size({"width": 390, "height": 800})
    compare(page, "\n\n".join([UNSEEN[LADY]] * 25) + "\n\nHere it ends.")
    expect(page.locator(".part")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    token = page.locator(".who-0.level-4").first
    token.hover()
    expect(token).to_have_attribute("title", f"Favours {LADY} strongly")
    page.get_by_role("checkbox", name=LADY).uncheck()
    expect(token).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    for number in range(2, int(page.get_by_label("Part").get_attribute("max")) + 1):
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        expect(page.locator(f"#part-{number}")).to_be_attached()
    expect(page.locator(".part").last).to_contain_text("Here it ends.")
