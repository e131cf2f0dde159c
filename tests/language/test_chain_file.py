import numpy as np
import pytest

import chains
from chains.language import chain_file
from chains.language.settings import SMOOTHINGS
from chains.language.source import Source

TEXT = "The tide came in. The tide went out. <s> is only a word, and the gulls came in."


@pytest.fixture
def saved(tmp_path):
    chains.train(TEXT).save(tmp_path / "tide.chain")
    return tmp_path / "tide.chain"


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("order", [0, 2, 8])
def test_a_saved_chain_scores_the_same(tmp_path, smoothing, order):
    chain = chains.train(TEXT, smoothing=smoothing, order=order)
    chain.save(tmp_path / "a.chain")
    loaded = chains.load(tmp_path / "a.chain", validate=True)
    assert (loaded.settings, loaded.house_style) == (chain.settings, chain.house_style)
    assert np.array_equal(loaded.score("The gulls went out.").log2, chain.score("The gulls went out.").log2)
    assert [path.name for path in tmp_path.iterdir()] == ["a.chain"]


def test_the_source_can_be_left_out(saved):
    chains.load(saved).save(saved.with_name("bare"), source=False)
    assert chains.load(saved).has_source
    assert not chains.load(saved.with_name("bare"), validate=True).has_source


def test_the_source_keeps_large_token_numbers():
    ids = np.array([2, 65_534, 65_535, 65_536, 4, 900_000], np.int32)
    assert Source.of(ids, np.array([0, 6]), ["x"]).ids().tolist() == ids.tolist()


def test_a_cut_or_foreign_file_is_refused(saved):
    data = saved.read_bytes()
    for size in (0, 7, 12, 100, len(data) // 2, len(data) - 64):
        saved.write_bytes(data[:size])
        with pytest.raises(chains.InputError, match=r"tide\.chain is (not a|cut short)"):
            chains.load(saved)


def test_a_later_format_asks_for_an_upgrade(saved, monkeypatch):
    monkeypatch.setattr(chain_file, "VERSION", 0)
    with pytest.raises(chains.InputError, match="upgrade Publius"):
        chains.load(saved)


def test_a_damaged_file_is_refused_or_still_safe(saved):
    data, rng, refused = saved.read_bytes(), np.random.default_rng(0), 0
    for trial in range(300):
        damaged = bytearray(data)
        damaged[rng.integers(len(data))] = rng.integers(256)
        path = saved.with_name(f"{trial}.chain")
        path.write_bytes(damaged)
        try:
            with np.errstate(invalid="ignore"):
                assert chains.load(path).score(TEXT).tokens > 10
            chains.load(path).generate(seed=1)
        except chains.InputError:
            refused += 1
    assert refused > 100
