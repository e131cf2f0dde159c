import uuid

import chains
from tests.comparisons.voices import CAPTAIN, DETECTIVE, WORKS


def test_fifty_original_lines_that_blend_two_authors(api, voices):
    asked = {"count": 50, "weights": [1, 3], "max_copy": 6, "seed": 7, "never": ["door"]}
    found = api.post("/generate", corpus=voices, authors=["dex malloy", CAPTAIN], **asked)
    trained = [chains.train(WORKS[name]) for name in (DETECTIVE, CAPTAIN)]
    assert found["samples"] == [{"text": sample.text} for sample in chains.generate(trained, **asked)]
    assert [voice["name"] for voice in found["voices"]] == [DETECTIVE, CAPTAIN]

    ids = [voice["chain"] for voice in found["voices"]]
    lines = api.post("/generate?format=text", chains=ids, **asked).decode().splitlines()
    assert lines == [sample["text"] for sample in found["samples"]]

    saved = api.post("/generate", chains=ids, save=True, **asked)
    assert max(sample["longest_copy"] for sample in saved["samples"]) <= 6
    assert {stretch["voice"] for sample in saved["samples"] for stretch in sample["voices"]} == {0, 1}
    assert api.get(f"/samples/{saved['saved']}")["columns"][0]["samples"] == saved["samples"]

    first = api.post("/generate", corpus=voices, words=30)
    assert len(first["voices"]) == 3
    assert api.post("/generate", corpus=voices, words=30, seed=first["seed"]) == first


def test_other_settings_are_trained_on_the_way_and_faults_name_their_field(api, voices):
    dex = {"corpus": voices, "authors": [DETECTIVE]}
    for more, wanted in [({"settings": {"unit": "char"}}, ("char", 4)), ({"order": 3}, ("word", 3))]:
        chain = api.post("/generate", **dex, **more)["voices"][0]["chain"]
        settings = api.get(f"/chains/{chain}")["settings"]
        assert (settings["unit"], settings["order"]) == wanted
    faults = [
        ("corpus", {}),
        ("corpus", {"corpus": str(uuid.uuid4())}),
        ("authors", dex | {"authors": ["Nobody"]}),
        ("count", dex | {"count": 0}),
        ("count", dex | {"count": 10**7}),
        ("weights", dex | {"weights": [1, 2]}),
        ("weights.0", dex | {"weights": [-1]}),
        ("contain", dex | {"contain": ["the xylophone"]}),
        ("end", dex | {"contain": ["the"], "end": "xylophone"}),
        ("words", dex | {"words": 9, "characters": 50}),
        ("max_copy", dex | {"max_copy": 5, "original": False}),
        ("order", dex | {"order": 9}),
        ("order", {"chains": [chain], "order": 4}),
        ("settings.unit", dex | {"settings": {"unit": "page"}}),
        ("settings.order", dex | {"settings": {"order": 9}}),
    ]
    for field, body in faults:
        assert api.faults("/generate", **body) == [field], body


def test_a_bot_follows_its_corpus_at_little_cost(api, run_jobs, django_assert_max_num_queries):
    corpus = api.post("/texts", text="The cat sat down.", author="Ann")["corpus"]
    api.post("/generate", corpus=corpus)
    with django_assert_max_num_queries(3):
        assert api.post("/generate", corpus=corpus)["samples"] == [{"text": "The cat sat down."}]
    api.post("/texts", corpus=corpus, text="A dog ran off.", author="Ann")
    assert api.post("/generate", corpus=corpus, contain=["dog"])["samples"] == [{"text": "A dog ran off."}]
    api.post("/texts", corpus=corpus, text="One hen flew up.", author="Ann")
    run_jobs()
    assert api.post("/generate", corpus=corpus, contain=["hen"])["samples"] == [{"text": "One hen flew up."}]
