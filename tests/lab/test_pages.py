import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from chains.markov.presets import PRESETS, WEB_LINKS, WEB_WORDS
from publius import files
from publius.lab.models import Answer, SavedChain, Web
from publius.training.catalogue import chain_for
from tests.corpora.factories import make_corpus

pytestmark = pytest.mark.usefixtures("owner")
TABS = ["", "steps/", "structure/", "long-run/", "times/"]
RING = "".join(f"s{state} s{(state + 1) % 300}\ns{state} s{state * 7 % 300}\n" for state in range(300))
WEB = {"source": WEB_LINKS, "words": WEB_WORDS, "damping": 0.85, "self_loops": "keep"}


def bring(client, kind, **fields):
    return client.post(reverse("lab:new", args=[kind]), fields)


@pytest.mark.parametrize("name", PRESETS)
def test_every_example_answers_on_every_tab_and_can_be_copied(client, name):
    for tab in TABS:
        page = client.get(f"/lab/chains/{name}/{tab}")
        assert 'class="lead"' in page.text
        assert 'role="alert"' not in page.text
    assert "Save and study" in client.get(f"/lab/new/{page.context['copy_as']}/?like={name}").text


def test_a_bad_matrix_is_kept_in_the_form_with_its_remedy(client):
    typed = ",a,b\na,0.5,0.5\nb,0.6,0.3"
    page = bring(client, "matrix", file=SimpleUploadedFile("mine.csv", typed.encode("utf-16")))
    assert all(words in page.text for words in ("Row “b” sums to 0.9", typed, 'value="normalise"'))
    assert not SavedChain.objects.exists()
    assert "rescaled" in client.get(bring(client, "matrix", source=typed, remedy="normalise").url).text


def test_a_bad_edit_loses_nothing_and_a_good_one_replaces_the_file(
    client, django_capture_on_commit_callbacks
):
    address = bring(client, "matrix", source="0,1\n1,0").url
    first = SavedChain.objects.get().result
    assert "“x”" in client.post(f"{address}edit/", {"source": "0,1\n1,x"}).text
    assert "rhythm of 2" in client.get(f"{address}structure/").text
    with django_capture_on_commit_callbacks(execute=True):
        client.post(f"{address}edit/", {"source": "1,1\n1,0"})
    assert "is ergodic" in client.get(f"{address}structure/").text
    second = SavedChain.objects.get().result
    assert (files.exists(first), files.exists(second)) == (False, True)
    with django_capture_on_commit_callbacks(execute=True):
        client.post(f"{address}delete/")
    assert not files.exists(second)


def test_a_large_chain_is_answered_by_a_job_once(client, run_jobs):
    address = bring(client, "edges", source=RING).url
    run_jobs()
    assert "job" in client.get(f"{address}long-run/").context["long_run"]
    assert len(run_jobs()) == 1
    assert "same share of the long run" in client.get(f"{address}long-run/").text
    assert (run_jobs(), Answer.objects.count()) == ([], 1)
    client.get(f"{address}times/?start=nowhere")
    run_jobs()
    assert "There is no state “nowhere”" in client.get(f"{address}times/?start=nowhere").text


def test_a_large_upload_that_is_bad_is_kept_for_its_remedy(client, run_jobs):
    content = (",".join(["0.005"] * 150) + "\n") * 150
    address = bring(client, "matrix", file=SimpleUploadedFile("big.csv", content.encode())).url
    run_jobs()
    assert "sums to 0.75" in client.get(address, follow=True).text
    client.post(f"{address}edit/", {"remedy": "normalise"})
    run_jobs()
    assert SavedChain.objects.get().size == 150


def test_sequences_show_credible_intervals(client):
    address = bring(client, "sequences", source="a a b\nb a\na c", prior=1).url
    assert "0.01258 to 0.8419" in client.get(f"{address}counts/").text


def test_a_trained_chain_opens_in_the_lab(client, owner, run_jobs):
    trained = chain_for(make_corpus(owner, {"Ann": ["The cat sat. The dog sat. The cat ran."]}).authors.get())
    assert client.get(reverse("lab:from_chain", args=[trained.pk])).status_code == 405
    address = client.post(reverse("lab:from_chain", args=[trained.pk])).url
    run_jobs()
    assert client.post(reverse("lab:from_chain", args=[trained.pk])).url == address
    assert "Which letter follows which" in client.get(address).text
    assert "“sat” after 2 steps is 2/3" in client.get(f"{address}steps/?start=The&target=sat&steps=2").text


def test_names_stay_text(client):
    names = ["<script>alert(1)</script>", "=1+1", 'a"b']
    address = bring(client, "grid", name='../<b>"x', state=names, cell=["1"] * 9).url
    for tab in [*TABS, "counts/", "edit/"]:
        text = client.get(address + tab).text
        assert "<script>alert" not in text
        assert '<b>"x' not in text
    exported = client.get(f"{address}export.csv")
    assert "\n'=1+1," in b"".join(exported.streaming_content).decode()
    assert "/" not in exported["Content-Disposition"]


def test_pagerank_searches_and_starts_warm_after_an_edit(client):
    address = client.post(reverse("lab:new_web"), WEB).url
    assert [row["page"] for row in client.get(f"{address}?q=book").context["rows"]] == ["5", "2", "1"]
    assert "line 2" in client.post(address, WEB | {"source": "1 2\n2 1 many"}).text
    assert Web.objects.get().source == WEB_LINKS
    page = client.post(address, WEB | {"source": f"{WEB_LINKS}\n5 6"}, follow=True)
    assert "from the ranks before the edit" in page.text
    assert "1 page has none" in page.text
    assert b"".join(client.get(f"{address}ranks.csv").streaming_content).count(b"\n") == 7


def test_others_cannot_see_or_change_what_is_saved(sign_in):
    ann, bob = sign_in("ann"), sign_in("bob")
    chain, web = bring(ann, "matrix", source="0,1\n1,0").url, ann.post(reverse("lab:new_web"), WEB).url
    trained = chain_for(make_corpus(ann.user, {"Ann": ["The cat sat."]}).authors.get())
    pages = [
        chain,
        f"{chain}edit/",
        f"{chain}export.dot",
        web,
        f"{web}ranks.csv",
    ]
    pages.append(f"/lab/new/grid/?like={SavedChain.objects.get().pk}")
    assert {bob.get(page).status_code for page in pages} == {404}
    assert {bob.post(f"{page}delete/").status_code for page in (chain, web)} == {404}
    assert bob.post(f"/lab/from-chain/{trained.pk}/").status_code == 404
    assert {ann.get(page).status_code for page in pages} == {200}
