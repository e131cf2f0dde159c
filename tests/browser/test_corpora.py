import re

from playwright.sync_api import expect

from tests.corpora.factories import voice, zipped
from tests.corpora.test_gutenberg import CATALOGUE
from tests.corpora.test_text import BOOK
from tests.reading.mirror_server import serve
from tests.servers import Server


def choose(page, name, content):
    data = content.encode() if isinstance(content, str) else content
    page.get_by_label("Choose files").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": data}
    )


def settled(page, chains):
    expect(page.get_by_role("link", name="Ready")).to_have_count(chains)
    expect(page.locator("[data-live]")).to_have_count(0)


def test_the_example_in_one_click_and_a_chain_chosen_for_me(page):
    page.goto("/")
    page.get_by_role("button", name="Try Three voices").click()
    settled(page, 3)
    expect(page.get_by_role("link", name="An Unsigned Note")).to_be_visible()
    page.get_by_role("link", name="Dex Malloy", exact=True).click()
    page.get_by_role("link", name="Train another chain").click()
    page.get_by_label("Unit").select_option("char")
    page.get_by_role("button", name="Choose for me").click()
    expect(page.locator(".scatterlayer .trace")).to_have_count(5)
    page.get_by_role("button", name="Make the chain file").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the chain file").click()
    assert download.value.suggested_filename == "Dex Malloy.chain"


def test_a_folder_keeps_its_authors_and_they_can_be_corrected(page, tmp_path):
    for name in ("Hale", "Malloy"):
        (tmp_path / "shelf" / name).mkdir(parents=True)
        for number, prose in enumerate(voice(name)):
            (tmp_path / "shelf" / name / f"{name} {number}.txt").write_text(prose, encoding="utf-8")
    (tmp_path / "shelf/Hale/blank.txt").touch()
    page.goto("/")
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "shelf")
    settled(page, 2)
    expect(page.get_by_role("row", name="blank.txt")).to_contain_text("empty")

    page.get_by_role("link", name="Texts", exact=True).click()
    page.get_by_role("checkbox", name="Hale 0").check()
    page.get_by_role("checkbox", name="Hale 2").click(modifiers=["Shift"])
    page.get_by_label("Author", exact=True).fill("Orrin")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Changed 3 texts.")).to_be_visible()
    page.get_by_role("link", name="Overview").click()
    settled(page, 3)


def test_a_large_folder_and_a_zip_dropped_anywhere_on_the_first_page(page, tmp_path):
    (tmp_path / "Cy").mkdir()
    for number in range(120):
        (tmp_path / "Cy" / f"{number}.txt").write_text(f"A bird sang {number} times.")
    (tmp_path / "pets.zip").write_bytes(zipped({"Ann/one.txt": "The cat sat.", "Bob/two.txt": "A dog ran."}))
    page.goto("/")
    dragged = {
        "items": [],
        "files": [str(tmp_path / "Cy"), str(tmp_path / "pets.zip")],
        "dragOperationsMask": 1,
    }
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 110, "data": dragged})
    expect(page.locator("#overview .lead")).to_contain_text("in 122 works")
    expect(page.locator("#authors-table .author")).to_have_text(["Ann", "Bob", "Cy"])


def test_a_text_is_trimmed_by_selecting_in_it(page):
    page.goto("/")
    choose(page, "cats.txt", BOOK)
    settled(page, 1)
    page.get_by_role("link", name="Ann Lee", exact=True).click()
    page.get_by_role("link", name="Cats", exact=True).click()
    page.locator(".prose").evaluate(
        """({ firstChild }) => {
            const start = firstChild.data.indexOf("The cat");
            getSelection().setBaseAndExtent(firstChild, start, firstChild, start + 7);
        }"""
    )
    page.get_by_role("button", name="Trim the text").click()
    expect(page.locator(".prose")).to_have_text(re.compile("^The cat sat"))
    page.get_by_role("link", name="What was removed").click()
    page.locator(".card", has_text="Trimmed by you").get_by_role("button", name="Put back").click()
    expect(page.locator(".prose")).to_have_text(re.compile("^The editor"))


def test_a_table_is_confirmed(page):
    page.goto("/")
    choose(page, "posts.csv", "who;body\nAnn;The cat sat on the mat.\nBob;A dog barked at the moon.\n")
    page.get_by_role("link", name="Confirm the columns").click()
    page.get_by_label("The author is in").select_option("who")
    page.get_by_role("button", name="Add the texts").click()
    settled(page, 2)


def test_gutenberg_is_searched_and_imported(open_page, tmp_path):
    files = {"cache/epub/feeds/pg_catalog.csv": CATALOGUE.encode(), "cache/epub/7/pg7.txt": BOOK.encode()}
    with (
        serve(files) as mirror,
        Server(tmp_path / "home", PUBLIUS_GUTENBERG_MIRROR=mirror.url) as server,
        open_page(server) as page,
    ):
        page.goto("/")
        page.get_by_role("link", name="search Project Gutenberg").click()
        page.get_by_label("Author or title").fill("lee")
        page.keyboard.press("Enter")
        page.get_by_label("Cats", exact=True).check()
        page.get_by_role("button", name="Import the ticked works").click()
        expect(page.get_by_role("row", name="Ann Mary Lee")).to_contain_text("Ready")
