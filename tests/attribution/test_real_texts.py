from dataclasses import replace

from chains import attribution, read


def test_the_disputed_federalist_papers_go_to_madison(real_data):
    problem = real_data / "problems" / "federalist"
    verdicts = attribution.attribute(problem / "known.zip", problem / "questioned.zip")
    assert [verdict.verdict for verdict in verdicts] == ["Madison"] * 12


def test_one_paragraph_of_joyce_and_one_of_nietzsche(real_data):
    def book(name):
        (text,) = read(next((real_data / "texts" / "gutenberg").glob(f"{name}*")))
        return replace(text, author=name.split("_")[0])

    def paragraph(name, words):
        return next(one for one in book(name).prose.split("\n\n") if words in " ".join(one.split()))

    names = [
        "austen_persuasion",
        "austen_pride",
        "dickens_great",
        "dickens_two",
        "joyce_dub",
        "joyce_portrait",
    ]
    english = list(map(book, names))
    german = paragraph("nietzsche_zarathustra", "Diess Alles schaute")
    fit = attribution.fit([*english, book("nietzsche_jenseits")])
    assert fit.judge(paragraph("joyce_ulysses", "communal kitchen")).best == "joyce"
    assert fit.judge(german).best == "nietzsche"
    assert attribution.fit(english).judge(german).verdict == ""
