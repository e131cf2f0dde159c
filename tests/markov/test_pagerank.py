import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chains import InputError
from chains.markov import Links, link_scanner, pagerank, ranking, read_links
from chains.markov import links as reader
from chains.markov.cells import read_rows
from chains.markov.warmup import warm_up


def halves(start, stop, least=0):
    return [(start, (start + stop) // 2), ((start + stop) // 2, stop)]


def random_links(pages, count, seed=0, weighted=True):
    rng = np.random.default_rng(seed)
    sources, targets = rng.integers(pages, size=(2, count), dtype=np.int32)
    return Links(list(map(str, range(pages))), sources, targets, rng.random(count) if weighted else None)


def triples(links):
    weights = np.ones(len(links.sources)) if links.weights is None else links.weights
    return [
        (links.pages[i], links.pages[j], w)
        for i, j, w in zip(links.sources, links.targets, weights, strict=True)
    ]


@pytest.mark.parametrize("damping", [0, 0.5, 0.85, 0.99])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("favoured", [None, {"3": 1, "7": 3}])
def test_ranks_agree_with_networkx_within_their_bound(damping, weighted, favoured, monkeypatch):
    monkeypatch.setattr(ranking, "slices", halves)
    links = random_links(200, 450, weighted=weighted)
    graph = nx.from_scipy_sparse_array(links.matrix(), create_using=nx.DiGraph)
    landing = favoured and {int(page): weight for page, weight in favoured.items()}
    expected = nx.pagerank(graph, damping, landing, max_iter=10_000, tol=1e-17)
    found = pagerank(links, damping, favoured)
    assert found.dangling > 0
    assert np.abs(found.ranks - list(expected.values())).sum() <= max(found.error, 1e-12) <= 1e-10


def test_the_scanner_keeps_numerals_apart_from_names_like_them():
    names = ["7", "07", "0", "00", "9999999", "10000000", "7a", *map(str, range(100, 40_000))]
    pairs = list(zip(names, names[3:] + names[:3], strict=True))
    links = reader.scanned_links("".join(f"{source} {target}\n" for source, target in pairs))
    assert [
        (links.pages[s], links.pages[t]) for s, t in zip(links.sources, links.targets, strict=True)
    ] == pairs
    assert len(links.pages) == len(names)


def test_no_damping_is_the_limit_on_a_periodic_reducible_graph():
    links = read_links("a b\nb a\nc a\nc d\nd d\nc e")
    assert pagerank(links, 1).ranks == pytest.approx(pagerank(links, 1 - 1e-9).ranks, abs=1e-8)
    assert pagerank(links, 1).ranks == pytest.approx([7 / 22, 7 / 22, 0, 8 / 22, 0])


def test_self_loops_can_be_dropped_or_added():
    for choice, same in (("drop", "a b\nb c"), ("add", "a a\na b\nb c\nb b\nc c")):
        found = pagerank(read_links("a a\na b\nb c"), self_loops=choice)
        assert found.ranks == pytest.approx(pagerank(read_links(same)).ranks)


def test_a_warm_start_gets_the_same_ranks_sooner():
    before = random_links(3_000, 9_000, weighted=False)
    ends = (np.append(old, np.int32(new)) for old, new in ((before.sources, 5), (before.targets, 3_000)))
    edited = Links([*before.pages, "new"], *ends)
    cold, warm = pagerank(edited), pagerank(edited, start=pagerank(before))
    assert warm.ranks == pytest.approx(cold.ranks, abs=1e-10)
    assert warm.sweeps < cold.sweeps


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"damping": 1.2}, "from 0 to 1"),
        ({"damping": np.nan}, "from 0 to 1"),
        ({"personalisation": {"z": 1}}, "no page “z”"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        pagerank(np.eye(2), **options)


@pytest.mark.parametrize(
    "content",
    [
        "a b 2\nb c 0.5",
        "# A comment\nSource,Target,Weight\r\na,b,2\r\n\r\nb,c,1/2\r\n",
        "Our links\n\nweight;to;from\n2;b;a\n0,5;c;b",
        "a -> b 2\nb -> c 50%",
        "a b 2\nb c 0,5",
        '"a"\t"b"\t2\n"b"\t"c"\t5e-1'.encode("utf-16"),
    ],
)
def test_edge_lists_as_people_save_them(content):
    assert triples(read_links(content)) == [("a", "b", 2), ("b", "c", 0.5)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a b 1\nb c -1", "line 2"),
        ("a,b\nb,c,d,e", "Line 2"),
        ("a;b;1,234\nb;a;2", "two ways"),
        ("", "nothing"),
    ],
)
def test_bad_edge_lists_name_the_line(content, cause):
    with pytest.raises(InputError, match=cause):
        read_links(content)


def test_names_that_differ_only_in_case_are_pointed_out():
    assert "“home” and “Home”" in read_links("home shop\nshop Home").notes()[0]


NAMES = st.sampled_from(
    ["1", "01", "1234567", "12345678", "é", "https://example.org/a", "https://example.org/b"]
)


@given(
    st.lists(
        st.tuples(NAMES, NAMES, st.sampled_from(["2", "0.25", "1e-3", "2.5E+2"])), min_size=8, max_size=60
    ),
    st.sampled_from(" ,\t;"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([2, 3]),
    st.sampled_from(["{}", '"{}"']),
    st.booleans(),
)
def test_the_scanner_reads_what_the_table_reader_does(rows, delimiter, ending, width, quoting, headed):
    rows = [("from", "to", "weight")] * headed + rows
    content = ending.join(
        ["\ufeff# links", *(delimiter.join(map(quoting.format, row[:width])) for row in rows)]
    ).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "SCANNED_BYTES", 0)
        patch.setattr(link_scanner, "slices", halves)
        patch.setattr(link_scanner, "BATCH", 4)
        scanned = reader.scanned_links(content)
    expected = reader.links_from_rows(read_rows(content.decode()))
    assert (scanned.pages, triples(scanned)) == (expected.pages, triples(expected))


def test_a_large_file_with_one_irregular_line_is_still_read_or_explained():
    regular = "".join(f"page{page},page{page * 7 % 9_001},1\n" for page in range(15_000))
    assert len(reader.scanned_links(regular).pages) == 15_000
    assert triples(read_links(regular + "x,y,1/4"))[-1] == ("x", "y", 0.25)
    with pytest.raises(InputError, match="line 15001"):
        read_links(regular + "x,y,heavy")


def test_warming_up_covers_every_signature():
    warm_up()
    kernels = (ranking._sweep, ranking._group_by_target, link_scanner._number, link_scanner._split)
    pagerank(read_links("a b 1\nb a 2\n" * 20_000), self_loops="add")
    pagerank(np.eye(3))
    assert [len(kernel.signatures) for kernel in kernels] == [1, 1, 1, 1]
