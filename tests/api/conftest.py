import pytest


class Caller:
    """Sends JSON, checks the status, and returns the answer."""

    def __init__(self, client):
        self.client = client

    def __call__(self, method, path, body=None, status=None):
        address = path if path.startswith("/api/") else f"/api{path}"
        return self._answer(
            getattr(self.client, method)(address, body, content_type="application/json"), status
        )

    def get(self, path, status=None):
        return self._answer(self.client.get(path if path.startswith("/api/") else f"/api{path}"), status)

    def post(self, path, status=None, **body):
        return self("post", path, body, status)

    def upload(self, path, files, field="files", status=None, **fields):
        from django.core.files.uploadedfile import SimpleUploadedFile

        sent = [
            SimpleUploadedFile(name, data if type(data) is bytes else data.encode())
            for name, data in files.items()
        ]
        return self._answer(self.client.post(f"/api{path}", {field: sent, **fields}), status)

    def faults(self, path, **body):
        return [fault["field"] for fault in self.post(path, 422, **body)["errors"]]

    def _answer(self, response, status):
        content = b"".join(response.streaming_content) if response.streaming else response.content
        assert response.status_code == status if status else response.status_code < 300, content
        return response.json() if "json" in response["Content-Type"] and content else content


@pytest.fixture
def api(client, owner, run_jobs, monkeypatch):
    """The personal owner. The worker runs while a request waits for it."""
    monkeypatch.setattr("publius.api.waiting.sleep", lambda _: run_jobs())
    return Caller(client)


@pytest.fixture
def account(sign_in, api):
    """Makes an account, and returns a caller that has only its token."""
    from django.test import Client

    from publius.accounts.models import ApiToken

    def account(name, **fields):
        user = sign_in(name, **fields).user
        return Caller(Client(headers={"Authorization": f"Bearer {ApiToken.issue(user, 'Bot')}"}))

    return account


@pytest.fixture
def voices(api):
    """The id of the example corpus, still unread."""
    return api.post("/corpora", example="voices")["id"]
