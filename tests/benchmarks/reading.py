"""Reading: how far the formats of one work agree, and what cleaning costs over bare unpacking."""

import re
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

from chains.reading import read
from tests.benchmarks.harness import data_folder, print_table, timed

SAME_WORKS = [
    ("gutenberg/joyce_dubliners_2814-0.txt", "formats/joyce_dubliners_2814-h.htm"),
    ("gutenberg/dickens_two_cities_98-0.txt", "formats/dickens_two_cities_2city12p.pdf"),
    ("gutenberg/austen_pride_1342-0.txt", "formats/austen_pride_1342.pdf"),
    ("gutenberg/austen_persuasion_105-8.txt", "formats/austen_persuasion.epub"),
    ("formats/carroll_alice_pg11.epub", "formats/ENG18652_Carroll.xml"),
    ("formats/carroll_alice_pg11.epub", "formats/carroll_alice_full.docx"),
]


def agreement(first, second):
    """Dice's coefficient over words, in lower case. The files are often different editions."""
    one, other = (Counter(re.findall(r"[^\W_]+(?:-[^\W_]+)*", prose.lower())) for prose in (first, second))
    return 2 * (one & other).total() / (one.total() + other.total())


def unpack(path):
    with zipfile.ZipFile(path) as archive:
        return [archive.read(member).decode() for member in archive.infolist()]


def main():
    folder = data_folder() / "texts"
    rows = []
    for pair in SAME_WORKS:
        one, other = (read(folder / name)[0] for name in pair)
        shares = agreement(one.extracted, other.extracted), agreement(one.prose, other.prose)
        rows.append((one.title, f"{one.format}, {other.format}", *(f"{share:.2%}" for share in shares)))
    print_table(
        "Words shared by two formats of one work", ("Work", "Formats", "As extracted", "Cleaned"), rows
    )

    novels = folder / "english100.zip"
    with tempfile.TemporaryDirectory() as scratch:
        small = Path(scratch) / "small.zip"
        with zipfile.ZipFile(small, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, novel in enumerate(unpack(novels)):
                for part in range(1, 51):
                    archive.writestr(f"author{number}/{part}.txt", novel[part * 2000 : (part + 1) * 2000])
        rows = [
            (name, *(f"{timed(lambda f=function, p=path: f(p))[0]:.2f} s" for function in (unpack, read)))
            for name, path in (("100 novels", novels), ("5,000 small files", small))
        ]
    print_table("Reading a ZIP archive", ("Input", "Unpack and decode only", "Publius, cleaned"), rows)


if __name__ == "__main__":
    main()
