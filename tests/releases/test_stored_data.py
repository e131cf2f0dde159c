"""What a release stored opens in every later one. Never remake these files; add a folder."""

import io
import zipfile
from pathlib import Path

import pytest

import chains
from publius.corpora import archives
from tests.corpora.factories import make_corpus
from tests.servers import Server, Visitor

FIRST = Path(__file__).parent / "1.0"
WORKS = {"Becalmed": 156, "Landfall": 190, "Locker Nineteen": 150, "The Blue Parrot": 141}
SAMPLE = "She'd told me not to open the suitcase."


def test_a_chain_file():
    chain = chains.load(FIRST / "cats.chain", validate=True)
    assert chain.score("The cat sat up.").log2_likelihood == pytest.approx(-6.8824847)
    assert chain.generate(start="A cat ran") == "A cat ran off."


def test_a_corpus_archive(owner, run_jobs):
    corpus = make_corpus(owner, {})
    archives.import_archive(corpus, io.BytesIO((FIRST / "corpus.publius").read_bytes()))
    run_jobs()
    assert {text.title: text.revision.words for text in corpus.texts.all()} == WORKS
    assert [author.name for author in corpus.authors.all()] == ["Captain Orrin Hale", "Dex Malloy"]


def test_a_data_folder(tmp_path):
    with zipfile.ZipFile(FIRST / "data-folder.zip") as stored:
        stored.extractall(tmp_path / "home")
    with Server(tmp_path / "home") as server:
        visitor = Visitor(server.wait_for_kernels().url)

        def listed(path):
            return visitor.get(f"/api/{path}").json()["items"]

        (corpus,), (sample,), (comparison,) = map(listed, ("corpora", "samples", "comparisons"))
        texts = listed(f"corpora/{corpus['id']}/texts")
        assert {text["title"]: text["words"] for text in texts} == WORKS
        assert all(visitor.get(f"{text['page']}original/").ok for text in texts)
        assert sample["title"] == SAMPLE
        assert "suitcase" in visitor.get(sample["page"]).text
        assert (comparison["verdict"], comparison["probability"]) == ("Dex Malloy", pytest.approx(5 / 6))
        assert "Dex Malloy ahead" in visitor.get(f"{comparison['page']}evidence/").text
        assert "Write another" in visitor.get(f"{corpus['page']}write/").text
        (weather,), (web,) = map(listed, ("lab/chains", "lab/webs"))
        assert "5/8" in visitor.get(f"{weather['page']}long-run/").text
        assert "\nshop,0.397" in visitor.get(f"{web['page']}ranks.csv").text
