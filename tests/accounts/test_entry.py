"""Signing in, joining and passwords."""

import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.cache import cache
from django.db.models import F
from django.test import Client
from django.urls import reverse

from publius.accounts.forms import JoinForm
from publius.accounts.models import ApiToken, Invitation, User

OLD, NEW = "correct horse", "a long walk home"
TWICE = {"new_password1": NEW, "new_password2": NEW}


def try_password(name, password, page="accounts:sign-in", **asked):
    return Client().post(reverse(page), {"username": name, "password": password}, **asked).status_code


def join(address, name):
    return Client().post(address, {"username": name, "password1": NEW, "password2": NEW})


@pytest.fixture
def teacher(sign_in):
    return sign_in("teacher", is_staff=True, is_superuser=True)


@pytest.fixture
def invitation(teacher):
    teacher.post(reverse("accounts:invite"), {"note": "The class", "places": 2})
    return Invitation.objects.get()


def test_a_stranger_is_sent_to_sign_in_and_then_back(client, sign_in):
    sign_in("ann")
    gate = client.get("/jobs/").url
    assert client.post(gate, {"username": "ann", "password": OLD}).url == "/jobs/"
    client.post(reverse("accounts:sign-out"))
    assert client.get("/jobs/").url == gate


def test_signing_in_never_leads_to_another_site(client, sign_in):
    sign_in("ann")
    form = {"username": "ann", "password": OLD, "next": "https://elsewhere.example/"}
    assert client.post(reverse("accounts:sign-in"), form).url == "/"


def test_a_live_page_whose_session_has_ended_reloads(client, accounts):
    response = client.get("/jobs/", headers={"HX-Request": "true"})
    assert (response.status_code, response["HX-Refresh"]) == (401, "true")


def test_no_one_can_sign_in_as_the_personal_owner(owner, accounts):
    assert try_password(owner.username, "!") == 200


@pytest.mark.parametrize("page", ["accounts:sign-in", "admin:login"])
def test_five_wrong_passwords_pause_one_name_at_one_address(teacher, sign_in, page):
    sign_in("bob")
    assert [try_password("teacher", "guess", page) for _ in range(5)] == [200] * 4 + [429]
    assert try_password("teacher", OLD) == 429
    assert try_password("teacher", OLD, HTTP_X_FORWARDED_FOR="192.0.2.7") == 429
    assert try_password("bob", OLD) == 302
    assert try_password("teacher", OLD, REMOTE_ADDR="192.0.2.7") == 302
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert try_password("teacher", OLD) == 302


def test_joining_takes_an_invitation_unless_sign_up_is_open(accounts, settings):
    assert join(reverse("accounts:join"), "ann").status_code == 403
    assert join(reverse("accounts:invited", args=["made-up"]), "ann").status_code == 403
    settings.OPEN_SIGN_UP = True
    assert join(reverse("accounts:join"), "ann").status_code == 302
    assert not User.objects.get().is_staff


def test_an_invitation_admits_as_many_as_it_has_places(teacher, invitation):
    answers = [join(invitation.get_absolute_url(), name) for name in ("ann", "ANN", "bob", "cy")]
    assert [answer.status_code for answer in answers] == [302, 200, 302, 403]
    page = teacher.get(reverse("accounts:home")).text
    assert "<bdi>ann</bdi>, <bdi>bob</bdi></span>" in page
    assert invitation.token not in page


def test_a_name_taken_while_the_password_is_hashed_costs_no_place(invitation, monkeypatch):
    save = JoinForm.save

    def be_overtaken(form, commit):
        User.objects.create_user("ann")
        return save(form, commit)

    monkeypatch.setattr(JoinForm, "save", be_overtaken)
    assert "taken a moment ago" in join(invitation.get_absolute_url(), "ann").text
    assert Invitation.objects.get().places == 2


@pytest.mark.parametrize("ending", ["revoked", "expired", "its maker is suspended"])
def test_an_invitation_ends(teacher, invitation, ending):
    if ending == "revoked":
        teacher.post(reverse("accounts:uninvite", args=[invitation.pk]))
    elif ending == "expired":
        Invitation.objects.update(created=invitation.created - timedelta(days=15))
    else:
        User.objects.update(is_active=False)
    assert join(invitation.get_absolute_url(), "ann").status_code == 403


def test_the_teacher_is_told_when_links_would_work_on_one_computer_only(teacher, invitation, settings):
    assert "only on this computer" in teacher.get("/account/", HTTP_HOST="localhost:8000").text
    settings.PUBLIC_URL = "https://publius.example"
    page = teacher.get("/account/", HTTP_HOST="localhost:8000").text
    assert "only on this computer" not in page
    assert f"https://publius.example{invitation.get_absolute_url()}" in page


def test_only_an_administrator_invites(sign_in):
    assert sign_in("ann").post(reverse("accounts:invite"), {"note": "Pals", "places": 2}).status_code == 403


def test_a_new_password_takes_the_old_one_and_ends_other_sessions(sign_in, client):
    ann = sign_in("ann")
    client.post(reverse("accounts:sign-in"), {"username": "ann", "password": OLD})
    assert ann.post(reverse("accounts:password"), {"old_password": "guess", **TWICE}).status_code == 200
    assert client.get("/").status_code == 200
    assert ann.post(reverse("accounts:password"), {"old_password": OLD, **TWICE}).status_code == 302
    assert (ann.get("/").status_code, client.get("/").status_code) == (200, 302)
    assert (try_password("ann", OLD), try_password("ann", NEW)) == (200, 302)


def follow_reset_link(text):
    link, visitor = re.search(r"/account/password/[\w-]+/[\w-]+/", text)[0], Client()
    assert visitor.post(visitor.get(link).url, TWICE).status_code == 302
    assert "has been used" in Client().get(link, follow=True).text


def test_a_forgotten_password_is_reset_by_mail(sign_in, client, settings, mailoutbox):
    settings.CAN_SEND_MAIL, settings.PUBLIC_URL, settings.HTTPS = True, "https://publius.example", True
    cache.clear()
    sign_in("ann", email="ann@example.org")
    for address in ("ann@example.org", "ANN@example.org", "nobody@example.org"):
        assert "on its way" in client.post(reverse("accounts:forgot"), {"email": address}, follow=True).text
    [mail] = mailoutbox
    assert "https://publius.example/account/" in mail.body
    follow_reset_link(mail.body)
    assert try_password("ann", NEW) == 302


def test_without_mail_an_administrator_makes_the_link_which_also_ends_a_pause(teacher, sign_in, client):
    ann = sign_in("ann").user
    assert "Ask an administrator" in client.get(reverse("accounts:forgot")).text
    assert [try_password("ann", "guess") for _ in range(5)][-1] == 429
    action = {"action": "reset_links", "_selected_action": ann.pk}
    follow_reset_link(teacher.post(reverse("admin:accounts_user_changelist"), action, follow=True).text)
    assert try_password("ann", NEW) == 302


def test_changing_the_email_address_takes_the_password(sign_in):
    ann = sign_in("ann")
    for password, kept in (("guess", ""), (OLD, "ann@example.org")):
        ann.post(reverse("accounts:email"), {"email": "ann@example.org", "password": password})
        assert User.objects.get().email == kept


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(sign_in):
    ann, eve = sign_in("ann"), sign_in("eve")
    secret = ann.post(reverse("accounts:issue-token"), {"name": "My bot"}).context["secret"]
    assert secret not in ann.get(reverse("accounts:home")).text + str(list(ApiToken.objects.values()))
    revoke = reverse("accounts:revoke-token", args=[ApiToken.objects.get().pk])
    assert eve.post(revoke).status_code == 404
    assert ApiToken.authenticate(secret) == ann.user
    used = ApiToken.objects.get().last_used
    ApiToken.authenticate(secret)
    assert ApiToken.objects.get().last_used == used is not None
    User.objects.update(is_active=False)
    assert ApiToken.authenticate(secret) is None
    User.objects.update(is_active=True)
    ann.post(revoke)
    assert ApiToken.authenticate(secret) is None
