import pytest

from chains.reading import Filters


@pytest.mark.parametrize(
    ("prose", "narration"),
    [
        ('"Go," he said, "now." She went.', "he said, She went."),
        ("“Go,” he said.\n\n“It runs on\n\n“and ends.” So.", "he said.\n\nSo."),
        ("'I can't find the boys' hats,' said Ada's aunt.", "said Ada's aunt."),
        ("‘Don’t,’ she said. 'Tis the dogs' day.", "she said. 'Tis the dogs' day."),
        ("„Geh“, sagte er. »Nein«, sagte sie.", ", sagte er. , sagte sie."),
        ("Il dit « non » et partit.", "Il dit et partit."),
        ("「行こう」と言った。", "と言った。"),
        ("—Come up, he said.\n\nHe went up.", "He went up."),
        ('A 6" nail held it.', 'A 6" nail held it.'),
    ],
)
def test_quoted_speech(prose, narration):
    assert Filters(quoted_speech=True).apply(prose) == narration


@pytest.mark.parametrize(
    ("prose", "speech"),
    [
        ("PILOT: Hold on.\n\nMRS. REED (aside): I am.", "Hold on.\n\nI am."),
        ("PILOT.\nHold on.\n\nPILOT. Again.", "Hold on.\n\nAgain."),
        ("[10:02] Ada: hello\n[10:03] Ada: still there?", "hello\nstill there?"),
        ("He said: go.\n\nHe said: stay.\n\nNote: once.", "He said: go.\n\nHe said: stay.\n\nNote: once."),
    ],
)
def test_speaker_labels(prose, speech):
    assert Filters(speaker_labels=True).apply(prose) == speech


def test_listed_words_match_whole_and_in_any_case():
    filters = Filters(words=("ada", "north landing", "c++", "北京"))
    assert (
        filters.apply("Ada's aunt met Adam at North\nLanding, in C++. 在北京住")
        == "aunt met Adam at, in. 在住"
    )
