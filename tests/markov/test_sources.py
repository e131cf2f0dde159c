import io
import zipfile
from fractions import Fraction as F

import numpy as np
import pygraphviz
import pytest
from scipy import sparse

import chains
from chains import InputError, limits, markov
from chains.markov import MarkovChain, MatrixError, files, read_chain
from chains.markov.answers import answer

WEATHER = [[0, 0.75, 0.25], [0.25, 0.25, 0.5], [0.25, 0.5, 0.25]]
NAMES = ["nice", "rainy", "snowy"]
AWKWARD = ["<script>alert(1)</script>", "=1+1", "../x", 'a"b', "\\N &amp;"]


@pytest.mark.parametrize(
    "content",
    [
        "0,3/4,1/4\n1/4,1/4,1/2\n1/4,1/2,1/4",
        ";0,75;0,25\r\n0,25;0,25;0,5\r\n0,25;0,5;0,25\r\n",
        "0 0,75 0,25\n0,25 0,25 0,5\n0,25 0,5 0,25",
        "\t75%\t25 %\n25%\t25%\t50%\n¼\t½\t.25",
        "0 3 1\n1 1 2\n2 4 2",
        "0,75,25\n25,25,50\n25,50,25",
        "[[0, 0.75, 0.25], [0.25, 0.25, 0.5], [0.25, 0.5, 0.25]]",
        "[0 3/4 1/4; 1/4 1/4 1/2; 1/4 1/2 1/4]",
        ",1,2,3\n1,0,.75,.25\n2,.25,.25,.5\n3,.25,.5,.25",
        "1 2 3\n1 3 1\n2 1 1\n2 2 1\n2 3 2\n3 1 1\n3 2 2\n3 3 1",
    ],
)
def test_matrices_without_names(content):
    chain = read_chain(content)
    assert (chain.states, chain.matrix.toarray().tolist()) == (["1", "2", "3"], WEATHER)


@pytest.mark.parametrize(
    "content",
    [
        "nice,rainy,snowy\n0,3,1\n1,1,2\n1,2,1",
        "nice,0,3,1\nrainy,1,1,2\nsnowy,1,2,1",
        "```\nsnowy,day,,nice,rainy,note\n1,nice,,0,3,rare\n2,rainy,,1,1,wet\n1,snowy,,1,2,cold\n```",
        "   nice rainy snowy\nnice 0 3 1\nrainy 1 1 2\nsnowy 1 2 1",
        (
            "Our weather,,,,\n\nfrom/to,snowy,nice,rainy,Total\nnice,1,,3,4\nrainy,2,1,1,4\n"
            "snowy,1,1,2,4\nTotal,4,2,6,12"
        ),
        (
            "| | nice | rainy | snowy |\n|-|-|-|-|\n| nice | 0 | 3 | 1 |\n| rainy | 1 | 1 | 2 |\n| snowy "
            "| 1 | 2 | 1 |"
        ),
        ";nice;rainy;snowy\nnice;0;3;1\nrainy;1;1;2\nsnowy;1;2;1".encode("utf-16"),
    ],
)
def test_matrices_with_names(content):
    chain = read_chain(content)
    assert (chain.states, chain.matrix.toarray().tolist()) == (NAMES, WEATHER)


@pytest.mark.parametrize("content", [",start,end\nstart,1,1\nend,0,1", "start,mid,end\n1,1,0\n0,1,1\n0,0,1"])
def test_states_named_like_the_columns_of_an_edge_list(content):
    chain = read_chain(content)
    assert (chain.states[0], chain.states[-1], chain.matrix[0, 0]) == ("start", "end", 0.5)


def test_a_workbook():
    main, office = (
        "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
        "http://schemas.openxmlformats.org",
    )
    kind = f"{office}/officeDocument/2006/relationships"
    rows = "".join(f"<row>{''.join(f'<c><v>{cell}</v></c>' for cell in row)}</row>" for row in WEATHER)
    relation = (
        f'<Relationships xmlns="{office}/package/2006/relationships"><Relationship Id="r1" '
        f'Type="{kind}/%s" Target="%s"/></Relationships>'
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as book:
        book.writestr("_rels/.rels", relation % ("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", relation % ("worksheet", "sheet.xml"))
        sheets = '<sheets><sheet name="T" sheetId="1" r:id="r1"/></sheets>'
        book.writestr("xl/workbook.xml", f'<workbook xmlns="{main}" xmlns:r="{kind}">{sheets}</workbook>')
        book.writestr("xl/sheet.xml", f'<worksheet xmlns="{main}"><sheetData>{rows}</sheetData></worksheet>')
    assert read_chain(content.getvalue()).matrix.toarray().tolist() == WEATHER


def test_rounding_is_normalised_and_shown():
    chain = read_chain("0.333;0.333;0.333\n1/3;;2/3\n0,25;25%;0.5")
    assert chain.exact.tolist() == [[F(1, 3)] * 3, [F(1, 3), 0, F(2, 3)], [F(1, 4), F(1, 4), F(1, 2)]]
    assert chain.notes == ["Row “1” summed to 0.999, and was rescaled to sum to 1."]


def test_a_short_row_is_named_and_can_be_normalised():
    content = ",a,b\na,0.5,0.5\nb,0.6,0.3"
    with pytest.raises(MatrixError, match=r"Row “b” sums to 0\.9,") as caught:
        read_chain(content)
    assert caught.value.remedies == ("normalise",)
    assert read_chain(content, normalise=True).exact[1].tolist() == [F(2, 3), F(1, 3)]


@pytest.mark.parametrize("content", ["0.9,0.5\n0.1,0.5", "90,50\n10,50", "1,1\n0,0"])
def test_columns_that_sum_to_one_can_be_transposed(content):
    with pytest.raises(MatrixError, match="transpose") as caught:
        read_chain(content)
    assert caught.value.remedies[0] == "transpose"
    assert read_chain(content, transpose=True).matrix[0, 0] >= 0.9


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (",a,b\na,0.5,half\nb,1,0", "row “a”, column “b” is “half”"),
        ("day,a,b,c\na,n/a,0,1\nb,1,0,0\nc,1,0,0", "row “a”, column “a” is “n/a”"),
        (",a,b,c\na,1,2,3\nb,1,2,3", "3 numbers in a matrix of 2 rows"),
        ("0.5,x\n1,0", "row “1”, column “2” is “x”"),
        ("1.5,-0.5\n1,0", "is “-0.5”"),
        ("1,0\nnan,1/0", "row “2”, column “1”"),
        ("1,0\n03-Jan,2/3", "date"),
        ("1,234;5\n7;8", "two ways"),
        ("0.5,0.5\n0.5,0.25,0.25", "Line 2 has 3"),
        ("1 0 0\n0.5 0.5\n0 0 1", "Line 2 has 2"),
        ("a,a\n1,0\n0,1", "Two states are named “a”"),
        (",a,b\na,1,0\nc,0,1", "Row “c” has no column"),
        ("1,0\n0,0", "Row “2” sums to 0"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 5\n1 1 1", "Matrix Market"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not text"),
    ],
)
def test_a_bad_matrix_names_its_fault(content, cause):
    with pytest.raises(InputError, match=cause):
        read_chain(content)


def test_the_dense_limit_is_named_and_sparse_matrices_pass_it(monkeypatch):
    monkeypatch.setattr(limits, "DENSE_STATES", 3)
    with pytest.raises(InputError, match="PUBLIUS_MAX_DENSE_STATES"):
        MarkovChain(np.eye(4))
    assert len(MarkovChain(sparse.coo_matrix(np.eye(4)))) == 4


@pytest.mark.parametrize("content", ["a a b a\n", "a,a,b,a", "a\na\nb\na", "aaba", "a a b\nb → a"])
def test_sequences(content):
    assert read_chain(content, "sequences").counts.toarray().tolist() == [[1, 1], [1, 0]]


def test_a_sentence_begins_again_after_its_last_word():
    chain = read_chain("The cat saw the dog", "sentence")
    assert chain.structure.irreducible
    assert "begins again" in chain.notes[0]


@pytest.mark.parametrize("form", ["csv", "mtx"])
@pytest.mark.parametrize("extra", [0, 250])
def test_exports_read_back_with_awkward_names(form, extra):
    names = AWKWARD + [f"s{number}" for number in range(extra)]
    chain = MarkovChain.from_weights(np.eye(len(names)) + 2 * np.roll(np.eye(len(names)), 1, axis=1), names)
    exported = files.export(chain, form)
    again = read_chain(exported.encode())
    assert again.states == names
    assert again.matrix.toarray() == pytest.approx(chain.matrix.toarray(), rel=1e-15)
    assert "\n=1+1" not in exported


def test_dot_keeps_names_as_text():
    drawn = pygraphviz.AGraph(string=files.export(MarkovChain(np.eye(5), AWKWARD), "dot")).draw(
        format="svg", prog="dot"
    )
    assert b"<script>" not in drawn
    assert b">\\N &amp;amp;</text>" in drawn


def test_a_saved_chain_keeps_its_counts(tmp_path):
    chain = markov.fit(["abca", "ba"], prior=0.5)
    files.save(chain, tmp_path / "saved")
    assert answer(files.load(tmp_path / "saved"), "estimates") == answer(chain, "estimates")


@pytest.mark.parametrize("split", ["sentence", "text"])
def test_a_text_chain_in_the_lab(split):
    chain = markov.from_text_chain(chains.train("The cat sat. The dog sat. The cat ran.", split=split))
    assert answer(chain, "sequence", sequence="The cat sat.")["probability"]["exact"] == "1/3"
    picture = answer(chain, "picture", around="cat")
    assert set(picture["diagram"]["states"]) == {"cat", "The", "sat", "ran"}
    letters = picture["letters"]
    assert letters["matrix"][letters["states"].index("h")][letters["states"].index("e")] == 1
