import chains
from publius.training.cache import open_chain
from publius.training.models import Chain
from tests.corpora.factories import zipped

CAT, DOG = "The cat sat down. The cat slept.", "A dog barked at night. A dog ran."


def test_an_upload_becomes_authors_texts_and_chains(api):
    files = {"pets.zip": zipped({"Ann/cat.txt": CAT, "Bob/dog.txt": DOG, "Bob/empty.txt": ""})}
    corpus = api.upload("/uploads", files, status=202, tags=["early", "short"])["corpus"]
    assert api.get(f"/corpora/{corpus}")["working"]
    found = api.get(f"/corpora/{corpus}?wait=60")
    assert (found["name"], found["working"], found["text_count"], found["unread"]) == ("pets", False, 2, 1)
    [refused] = api.get(f"/corpora/{corpus}/uploads")["items"]
    assert (refused["name"], refused["state"]) == ("Bob/empty.txt", "refused")
    authors = api.get(f"/corpora/{corpus}/authors")["items"]
    assert [(author["name"], author["words"]) for author in authors] == [("Ann", 7), ("Bob", 8)]
    [text] = api.get(f"/corpora/{corpus}/texts?q=dog")["items"]
    assert (text["author"], text["tags"]) == ("Bob", ["early", "short"])
    assert api.get(f"/texts/{text['id']}/original") == DOG.encode()
    assert [chain["ready"] for chain in api.get(f"/chains?corpus={corpus}")["items"]] == [True, True]
    api("delete", f"/corpora/{corpus}")
    assert api.get("/chains")["count"] == 0


def test_a_change_touches_only_the_fields_that_are_sent(api):
    corpus = api.upload("/uploads", {"a.txt": CAT, "b.txt": DOG}, paths=["Ann/a.txt", "Bob/b.txt"])["corpus"]
    api("patch", f"/corpora/{corpus}", {"leave_out_words": ["cat"]})
    assert api("patch", f"/corpora/{corpus}", {"name": "Pets"})["leave_out_words"] == ["cat"]
    api.get(f"/corpora/{corpus}?wait=60")
    text = f"/texts/{api.get(f'/corpora/{corpus}/texts')['items'][0]['id']}"
    assert b"cat" not in api.get(f"{text}/prose")
    changed = api("patch", text, {"year": 1850})
    assert (changed["year"], changed["author"]) == (1850, "Ann")
    assert api("patch", text, {"year": 10**6, "title": ""}, 422)["detail"].count(": ") == 2
    author = f"/authors/{changed['author_id']}"
    assert api("patch", author, {"name": "bob"}, 422)["errors"][0]["field"] == "name"
    assert api.post(f"{author}/merge", into="bob")["works"] == 2


def test_a_table_waits_for_its_columns(api):
    corpus = api.upload("/uploads", {"posts.csv": f"who,what\nAnn,{CAT}\nBob,{DOG}"})["corpus"]
    api.get(f"/corpora/{corpus}?wait=60")
    columns = f"/uploads/{api.get(f'/corpora/{corpus}/uploads')['items'][0]['id']}/columns"
    assert api.get(columns)["header"] == ["who", "what"]
    assert api.faults(columns, text="body") == ["text"]
    api.post(columns, text="what", author="who")
    assert api.get(f"/corpora/{corpus}?wait=60")["author_count"] == 2


def test_a_job_is_cancelled_and_retried(api):
    job = f"/jobs/{api.post('/texts', text=CAT)['job']['id']}"
    assert api.post(f"{job}/cancel")["state"] == "cancelled"
    assert api.get("/jobs?state=queued")["count"] == 0
    assert api.post(f"{job}/retry")["state"] == "queued"
    assert api.get(f"{job}?wait=60")["state"] == "done"


def test_a_chain_is_trained_scored_exported_and_brought_back(api):
    corpus = api.post("/texts", text=CAT, author="Ann")["corpus"]
    api.get(f"/corpora/{corpus}?wait=60")
    [default] = api.get("/chains")["items"]
    author = default["author"]
    assert api.faults("/chains", author=author, year_from=2, year_to=1) == ["year_to"]
    assert api.faults("/chains", author=author, order=9) == ["order"]
    assert api.faults("/chains", author=author, strength=1) == ["strength"]
    made = api.post("/chains?wait=60", author=author, unit="char", smoothing="mle")
    chain, expected = f"/chains/{made['id']}", chains.train([CAT], unit="char", order=4, smoothing="mle")
    assert api.post(f"{chain}/score", text="The cat slept.") == expected.score("The cat slept.").as_dict()
    assert api.post(f"{chain}/score", text="Zebra.")["log2_likelihood"] is None
    api.get(f"{chain}/file", 422)
    api.get(f"/jobs/{api.post(f'{chain}/exports', form='chain')['id']}?wait=60")
    back = api.upload("/chains/uploads?wait=60", {"Ann.chain": api.get(f"{chain}/file")}, "file")
    assert (back["ready"], back["settings"], back["facts"]["has_source"]) == (True, made["settings"], False)
    api("delete", f"/chains/{default['id']}", status=422)
    for pk in (made["id"], back["id"]):
        api("delete", f"/chains/{pk}")
    assert api.get("/chains")["count"] == 1


def test_a_chain_file_cut_short_is_never_sent_and_is_trained_again(api, settings):
    corpus = api.post("/texts", text=CAT, author="Ann")["corpus"]
    written = api.post("/generate", corpus=corpus, seed=1)
    row = Chain.objects.get()
    assert open_chain(row)
    (settings.MEDIA_ROOT / row.file_name).write_bytes(b"PUB")
    assert "damaged" in api.get(f"/chains/{row.pk}/file?form=whole", 409)["detail"]
    assert api.post("/generate", corpus=corpus, seed=1) == written
