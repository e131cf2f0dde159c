import csv
import io
import json

import pytest

from chains.errors import InputError
from chains.reading import Columns, bounds, preview_table, read_bytes
from tests.reading.samples import PARAGRAPHS, xlsx

HEADER = ["id", "Author", "Text", "Date"]
ROWS = [
    ["1", "Marsh", PARAGRAPHS[0], "1901-05-02"],
    ["2", "Brontë", '"Yes; no," she said.\n\nThen she left.', "1899"],
    ["3", "Marsh", PARAGRAPHS[1], ""],
]
EXPECTED = [(author, text, int(date[:4]) if date else None) for _, author, text, date in ROWS]


def delimited(rows, separator=",", encoding="utf-8"):
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows(rows)
    return output.getvalue().encode(encoding)


def works(name, data, **options):
    return [(text.author, text.prose, text.year) for text in read_bytes(name, data, **options)]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("above", [[], [["Texts"], ["Exported, by hand", ""], []]])
def test_resavings_give_the_same_texts(separator, encoding, above):
    assert works("a.csv", delimited([*above, HEADER, *ROWS, [], ["", ""]], separator, encoding)) == EXPECTED


def test_workbooks_and_json_give_the_same_texts():
    records = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    assert works("a.xlsx", xlsx([["Letters"], HEADER, *ROWS])) == EXPECTED
    assert works("a.jsonl", "\n".join(map(json.dumps, records)).encode()) == EXPECTED
    assert works("a.json", json.dumps(records, indent=1).encode()) == EXPECTED


def test_the_guess_is_shown_and_can_be_overridden():
    data = delimited([HEADER, *ROWS])
    preview = preview_table("a.csv", data)
    assert (preview.header, preview.row_count, preview.guess) == (
        HEADER,
        3,
        Columns("Text", "Author", "", "Date"),
    )
    assert works("a.csv", data, columns=Columns("author", "id", year=""))[1] == ("2", "Brontë", None)


def test_a_table_without_a_header_loses_no_row():
    assert works("a.csv", delimited([row[1:3] for row in ROWS])) == [(*row[:2], None) for row in EXPECTED]


def test_one_author_typed_in_several_ways_is_one_author():
    assert {work[0] for work in works("a.csv", b"author,text\nMarsh,A b.\nMARSH.,C d.\n")} == {"Marsh"}


def test_unquoted_tabs_keep_their_quotation_marks():
    assert works("a.tsv", b'author\ttext\nA\t"Go," he said.\n') == [("A", '"Go," he said.', None)]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b'author,text\nA,"Never closed\nB,Next, please\n', "line 2"),
        ("a.csv", b"author,text\nA,One\nB,Two, and more\n", "Row 3 has more cells"),
        ("a.csv", b"author,text\n", "no rows"),
        ("a.csv", b"author,text\nMarsh,\n", "No column"),
        ("a.csv", b"x,y\n1,2\n", "No column"),
        ("a.jsonl", b'{"text": "One"}\n{"text"', "Line 2"),
    ],
)
def test_faults_are_named(name, data, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(name, data)


def test_an_unknown_column_lists_the_known():
    with pytest.raises(InputError, match="choose from id, Author, Text"):
        read_bytes("a.csv", delimited([HEADER, *ROWS]), columns=Columns("body"))


def test_rows_have_a_limit(monkeypatch):
    monkeypatch.setattr(bounds, "TABLE_ROWS", 2)
    with pytest.raises(InputError, match="limit of 2 rows"):
        read_bytes("a.csv", delimited([HEADER, *ROWS]))


def test_a_cell_in_the_far_corner_cannot_fill_memory(monkeypatch):
    monkeypatch.setattr(bounds, "PARSER_BYTES", 200_000_000)
    with pytest.raises(InputError, match="memory"):
        read_bytes("a.xlsx", xlsx([HEADER], '<row r="90000"><c r="ZZ90000"><v>1</v></c></row>'))
