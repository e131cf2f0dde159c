"""What an account holds: links to it, quotas on it, the administrator's view of it, and its end."""

import pytest
from django.apps import apps
from django.contrib import admin
from django.test import Client
from django.urls import reverse

from publius.accounts import quotas
from publius.accounts.models import Owned, ShareLink, User
from publius.corpora.models import Corpus
from publius.generation import writing
from publius.jobs.models import Job
from tests.corpora.factories import stored_files, upload, voice

SECRET = "Private papers"


@pytest.fixture
def ann(sign_in, run_jobs, django_capture_on_commit_callbacks):
    """An account with a stored original, a chain and a saved sample."""
    ann = sign_in("ann")
    with django_capture_on_commit_callbacks(execute=True):
        ann.corpus = upload(ann, {f"{SECRET}.txt": "\n\n".join(voice("Hale") * 20)}, author="Hale")
        run_jobs()
    chains, options = [ann.corpus.chains.get()], {"words": 12, "seed": 1}
    ann.sample = writing.save(ann.user, chains, options, writing.write(chains, options, False))
    ann.share = reverse("accounts:share", args=["generation.sample", ann.sample.pk])
    return ann


@pytest.fixture
def head(sign_in):
    return sign_in("head", is_staff=True, is_superuser=True)


def test_a_link_shows_one_thing_to_anyone_until_it_is_revoked(ann, sign_in):
    eve = sign_in("eve")
    assert eve.post(ann.share).status_code == 404
    assert ann.post(ann.share).text == ann.post(ann.share).text
    link = ShareLink.objects.get()
    page = Client().get(link.get_absolute_url())
    assert (page.status_code, page["X-Robots-Tag"]) == (200, "noindex")
    assert "no-store" in page["Cache-Control"]
    for private in (SECRET, ">ann<", ann.corpus.pk, ann.sample.pk, ann.user.pk):
        assert str(private) not in page.text

    assert eve.post(reverse("accounts:revoke-link", args=[link.pk])).status_code == 404
    assert link.token in ann.get(reverse("accounts:home")).text
    ann.post(ann.share, {"revoke": "1"})
    ann.post(ann.share)
    assert Client().get(link.get_absolute_url()).status_code == 404


def test_a_link_ends_with_its_account_or_with_what_it_shows(ann):
    ann.post(ann.share)
    address = ShareLink.objects.get().get_absolute_url()
    User.objects.update(is_active=False)
    assert Client().get(address).status_code == 404
    User.objects.update(is_active=True)
    ann.post(reverse("corpora:delete", args=[ann.corpus.pk]), {"confirmed": "1"})
    assert not ShareLink.objects.exists()


def test_a_corpus_cannot_be_shared_by_link(sign_in):
    ann = sign_in("ann")
    corpus = Corpus.objects.create(owner=ann.user, name=SECRET)
    assert ann.post(reverse("accounts:share", args=["corpora.corpus", corpus.pk])).status_code == 404


@pytest.mark.parametrize("what", ["corpus", "account"])
def test_deleting_removes_the_files_and_frees_the_quota(ann, head, what, django_capture_on_commit_callbacks):
    assert stored_files() == ["chains", "originals"]
    assert quotas.storage_used(ann.user) > ann.corpus.chains.get().stored_bytes > 0
    with django_capture_on_commit_callbacks(execute=True):
        if what == "corpus":
            ann.post(reverse("corpora:delete", args=[ann.corpus.pk]), {"confirmed": "1"})
        else:
            head.post(reverse("admin:accounts_user_delete", args=[ann.user.pk]), {"post": "yes"})
    assert (stored_files(), quotas.storage_used(ann.user)) == ([], 0)
    kept = {model for model in apps.get_models() if issubclass(model, Owned) and model.objects.exists()}
    assert kept == ({Job} if what == "corpus" else set())


def test_the_administrator_sees_accounts_and_load_but_no_titles(ann, head):
    pages = [
        reverse(f"admin:{model._meta.label_lower.replace('.', '_')}_changelist")
        for model in admin.site._registry
    ]
    pages += [reverse(f"admin:accounts_user_{page}", args=[ann.user.pk]) for page in ("change", "delete")]
    for address in [*pages, reverse("admin:accounts_user_add"), reverse("admin:index")]:
        page = head.get(address)
        assert (page.status_code, SECRET in page.text) == (200, False), address
        assert ann.get(address).status_code == 302
    job = reverse("admin:jobs_job_change", args=[Job.objects.get(kind="corpora.read").pk])
    assert SECRET not in head.get(job, follow=True).text
    assert head.get(ann.corpus.get_absolute_url()).status_code == 404


def paste(client, text="Some words to keep."):
    return client.post(reverse("corpora:paste"), {"pasted": text})


def test_the_storage_quota_is_each_accounts_own(sign_in, settings):
    settings.STORAGE_QUOTA = 1000
    ann, bob, cy = sign_in("ann"), sign_in("bob"), sign_in("cy", storage_quota=2000)
    assert [paste(one, "x" * 600).status_code for one in (ann, bob, cy, cy)] == [302] * 4
    assert "storage quota" in paste(ann, "x" * 600).text
    assert Corpus.objects.of(ann.user).count() == 1


def test_what_an_upload_grows_into_counts_too(sign_in, run_jobs):
    ann = sign_in("ann", storage_quota=1000)
    upload(ann, {"a.txt": "Go on. " * 100})
    assert "storage quota" in run_jobs()[0].message
    assert quotas.storage_used(ann.user) <= 1000


def test_the_job_quota_counts_unfinished_jobs_and_holds_for_retries(sign_in, settings):
    settings.JOB_QUOTA = 1
    ann, bob = sign_in("ann"), sign_in("bob")
    assert paste(ann).status_code == paste(bob).status_code == 302
    assert "quota of 1 unfinished" in paste(ann).text
    first = Job.objects.of(ann.user).get()
    ann.post(reverse("jobs:cancel", args=[first.pk]))
    assert paste(ann).status_code == 302
    assert "quota of 1 unfinished" in ann.post(reverse("jobs:retry", args=[first.pk])).text
