import re
from html import unescape

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from publius.comparisons import colouring
from publius.comparisons.models import Part


def test_a_token_takes_the_colour_of_its_leader_and_the_depth_of_the_lead():
    starts = np.arange(0, 200, 2)
    leads = np.arange(1.0, 101)
    support = np.array([leads * (starts < 50), leads * (starts >= 50)])
    found = colouring.colour(["Ann", "Bob"], support, starts, starts + 1)
    assert found.legend == [{"name": "Ann", "share": 0.25}, {"name": "Bob", "share": 0.75}]
    assert found.marks["start"].tolist() == starts[30:].tolist()
    assert found.marks["level"].tolist() == [1] * 30 + [2] * 20 + [3] * 13 + [4] * 7
    assert set(found.marks["who"]) == {1}


def test_a_quoted_stretch_is_marked_across_paragraphs_and_not_coloured():
    prose = "a b\n\nc <d"
    starts, ends = np.array([0, 2, 5, 7]), np.array([1, 3, 6, 9])
    support = np.array([[1, 9, 9, 0], [0, 0, 0, 1]])
    marks = colouring.colour(["Ann", "Bob"], support, starts, ends, [(2, 6), (5, 6)]).marks
    assert colouring.render(Part(start=0, marks=marks.tobytes()), prose, [3, 7]) == (
        '<p><span class="tint who-0 author-3 level-4">a</span> <mark class="quoted">b</mark></p>'
        '<p><mark class="quoted">c</mark> <span class="tint who-1 author-7 level-4">&lt;d</span></p>'
    )


def test_candidates_of_the_same_colour_are_told_apart():
    assert colouring.tints([1, 13, 2]) == [
        "tint who-0 author-1",
        "tint who-1 author-1 twin-1",
        "tint who-2 author-2",
    ]


@given(st.text("ab<&。 \n😀", min_size=1, max_size=40), st.integers(1, 3000))
def test_the_parts_give_back_the_whole_text(piece, copies):
    prose = piece * copies
    spans = list(colouring.divide(prose))
    assert "".join(prose[start:end] for start, end in spans) == prose
    assert max(end - start for start, end in spans) <= 1.5 * colouring.PART_CHARACTERS
    quote = np.array([(0, len(prose), colouring.QUOTED, 0)], colouring.MARK).tobytes()
    shown = "".join(colouring.render(Part(start=a, marks=quote), prose[a:b], []) for a, b in spans)
    assert unescape(re.sub("<.*?>", "", shown)).replace("\n", "") == prose.replace("\n", "")
