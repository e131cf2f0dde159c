import pytest

from chains.reading import assemble, clean, read_bytes, read_pasted
from tests.reading.samples import PROSE, VERSE, reasons, wrapped

LICENCE = "You may copy this file under the terms that follow, and must keep them with it.\n\n"
HEADER = f"The Project Gutenberg EBook of The Ferry, by Ada Marsh\n\n{LICENCE}"
HEADER += "Title: The Ferry\n\nAuthor: Ada Marsh\n\n"
SMALL_PRINT = (
    f"***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\n{LICENCE}"
    "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n"
)
ERAS = {
    "current": (
        HEADER + "*** START OF THE PROJECT GUTENBERG EBOOK THE FERRY ***\n\n",
        f"*** END OF THE PROJECT GUTENBERG EBOOK THE FERRY ***\n\n{LICENCE}",
    ),
    "credited, with a wrapped marker": (
        HEADER
        + "*** START OF THIS PROJECT GUTENBERG EBOOK THE FERRY\n***\n\nProduced by Some\nVolunteers\n\n",
        f"End of Project Gutenberg's The Ferry\n\n*** END OF THIS PROJECT GUTENBERG EBOOK ***\n{LICENCE}",
    ),
    "small print first": (HEADER + SMALL_PRINT, "End of The Project Gutenberg Etext of The Ferry\n"),
    "small print last": (HEADER, f"End of The Project Gutenberg EBook of The Ferry\n\n{SMALL_PRINT}"),
    "no closing line": (HEADER + SMALL_PRINT, ""),
}


@pytest.mark.parametrize("era", ERAS)
def test_gutenberg_of_every_era(era):
    header, footer = ERAS[era]
    (text,) = read_bytes("pg1.txt", f"{header}{PROSE}\n\n{footer}".encode())
    assert (text.prose, text.author, text.title) == (PROSE, "Ada Marsh", "The Ferry")


def test_books_end_to_end_all_survive():
    header, footer = ERAS["current"]
    assert clean(f"{header}{PROSE}\n\n{footer}{header}{VERSE}\n\n{footer}") == f"{PROSE}\n\n{VERSE}"


@pytest.mark.parametrize(
    "front",
    [
        "THE FERRY\n\nby\n\nAda Marsh\n\nLONDON\n1901\n\n",
        "The Ferry\nBy Ada Marsh\n\nCONTENTS\n\nI. The Landing\nII. The Channel\nIII. The Far Shore\n\n",
        "Contents\n\nChapter I . . . 1\nChapter II . . . 9\nChapter III . . . 20\n\n",
        "The Ferry\n\nby Ada Marsh\n\nChapter I\n\nChapter II\n\nChapter III\n\nChapter IV\n\n",
    ],
)
def test_title_pages_and_contents_go(front):
    assert clean(f"{front}Chapter I\n\n{PROSE}\n\nTHE END\n") == f"Chapter I\n\n{PROSE}"


def test_contents_do_not_take_the_first_poem():
    assert clean(f"Contents\n\nTides\nLamps\nBoats\nSand\n\n\nTides\n\n{VERSE}") == f"Tides\n\n{VERSE}"


@pytest.mark.parametrize(
    "opening",
    [
        "Project Gutenberg was founded long before the web, and its etexts are free.",
        "THE author of the letter which was quoted in the last paper has added",
        "Published by the ministry on Monday, the figures show a fall.",
        "Copyright law changed in 1988, and not for the better.",
        "By the time we arrived, it was dark.",
        "By Monday\nthe river had risen again.",
        '[Laughs] "One minute," she said.',
        "Contents",
        "Dear Ada,",
        "WARNING\n\nI",
        "他读了《红楼梦》和《西游记》。",
    ],
)
def test_prose_that_resembles_boilerplate_stays(opening):
    text = read_pasted(f"{opening}\n\n{PROSE}")
    assert text.removed == ()
    assert text.prose == f"{opening}\n\n{PROSE}"


def test_a_removal_can_be_restored():
    text = read_pasted(f"By Ada Marsh\n\n{PROSE}\n\n[Illustration: A [small] boat]")
    assert reasons(text) == {"Title page", "Caption"}
    assert assemble(text.extracted, text.removed[1:]) == f"By Ada Marsh\n\n{PROSE}"


def test_text_copied_from_print_loses_its_hyphens():
    typeset = wrapped().replace("morning", "mor-\nning") + "\n\nIt was morning."
    assert "every morning" in " ".join(clean(typeset).split())


def test_aozora():
    source = (
        f"渡し舟\n山田花子\n\n{'-' * 40}\n【テキスト中に現れる記号について】\n《》：ルビ\n{'-' * 40}\n\n"
        "［＃３字下げ］朝の｜渡船場《とせんば》に霧《きり》が出て、※［＃「てへん＋劣」、第3水準1-84-77］いだ。\n\n底本：「見本」\n"
    )
    (text,) = read_bytes("1.txt", source.encode("cp932"), encoding="cp932")
    assert (text.prose, text.author, text.title) == ("朝の渡船場に霧が出て、挘いだ。", "山田花子", "渡し舟")
