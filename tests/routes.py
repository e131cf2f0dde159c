"""Every route of the site, read from the resolver, with a way to call it about a given account's rows."""

import json
import re
from collections import namedtuple
from http.cookies import SimpleCookie
from itertools import product
from urllib.parse import urlencode

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from publius.accounts.models import Owned
from publius.api.root import api
from tests.comparisons.voices import LADY, UNSEEN

Route = namedtuple("Route", "name template parameters")
Call = namedtuple("Call", "method address body is_form", defaults=(None, True))

# Parameters that are not ids. Any other is tried with each of the account's rows.
WORDS = {
    "kind": ["grid"],
    "form": ["chain", "csv"],
    "model": ["generation.sample"],
    "text": [0],
    "first": [1],
    "last": [2],
    "app_label": ["accounts"],
    "content_type_id": [1],
}
_OPENED = {}  # What last opened a route with this beginning, and so is tried first.


def routes(resolver=None, prefix="", space=""):
    for entry in (resolver or get_resolver()).url_patterns:
        pattern = prefix + entry.pattern.regex.pattern.removeprefix("^")
        if isinstance(entry, URLResolver):
            yield from routes(entry, pattern, f"{entry.namespace}:" if entry.namespace else space)
        else:
            template, parameters = normalize(re.sub(r"\(\?P<(\w+)>[^()]*\)", r"(?P<\1>x)", pattern))[0]
            yield Route(f"{space}{entry.name}", f"/{template}", tuple(parameters))


def send(client, call, after=None):
    """The response, with everything that the request did undone. `after` sees the changes first."""
    cookies = SimpleCookie({name: cookie.value for name, cookie in client.cookies.items()})
    with transaction.atomic():
        if call.method == "GET":
            response = client.get(call.address, call.body)
        elif call.is_form:
            files = {name: SimpleUploadedFile("sent.txt", b"a b\nb a") for name in ("file", "files")}
            response = client.post(call.address, call.body | files)
        else:
            body = json.dumps(call.body, default=str)
            response = client.generic(call.method, call.address, body, "application/json")
        response.body = b"".join(response.streaming_content) if response.streaming else response.content
        if after:
            after()
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


class Map:
    """Finds the address of each route for a world, by trying its rows until its owner is not told 404."""

    def __init__(self, world, client):
        self.world, self.client = world, client
        self.operations = {
            operation["operationId"]: (method.upper(), operation)
            for methods in api.get_openapi_schema()["paths"].values()
            for method, operation in methods.items()
        }
        owned = (model for model in apps.get_models() if issubclass(model, Owned))
        rows = {model._meta.model_name: model.objects.filter(owner=world.user).first() for model in owned}
        self.rows = {name: row.pk for name, row in (rows | vars(world)).items() if hasattr(row, "pk")}
        self.ids = list(self.rows.values())

    def address(self, route):
        """None if nothing that the world holds opens the route."""
        prefix, known = route.template.partition("%")[0], self.rows | {"example": "voices"}
        names = sorted(
            known, key=lambda name: (name not in _OPENED.get(prefix, ()), name not in route.template)
        )
        for chosen in product(*(WORDS.get(name, names) for name in route.parameters)):
            address = route.template % {
                name: value if name in WORDS else known[value]
                for name, value in zip(route.parameters, chosen, strict=True)
            }
            calls = {call.method: call for call in self.calls(route, address, self.world, self.world)[::-1]}
            if not chosen or any(
                send(self.client, call).status_code not in (404, 405) for call in calls.values()
            ):
                _OPENED[prefix] = chosen
                return address
        return None

    def guess(self, route):
        return route.template % {name: WORDS.get(name, self.ids)[0] for name in route.parameters}

    def calls(self, route, address, here, there):
        """Requests that start from `here`'s corpus, and name `there`'s rows wherever another can be named."""
        name = route.name.removeprefix("api:")
        if route.name.startswith("api:") and name in self.operations:
            method, operation = self.operations[name]
            if method == "GET":
                filters = {"corpus": there.corpus.pk, "author": there.author.pk}
                return [Call(method, address), Call(method, address, filters)]
            if "requestBody" not in operation:
                return [Call(method, f"{address}?wait=0", {}, False)]
            is_form = "multipart/form-data" in operation["requestBody"]["content"]
            return [Call(method, f"{address}?wait=0", body, is_form) for body in bodies(here, there)[name]]
        fields = _fields(there)
        if route.name.startswith("admin:"):
            return [Call("GET", address), Call("POST", address, fields)]
        query = f"{address}?{urlencode(fields)}"
        posts = [fields, fields | {"action": "delete"}, {"into": there.second.pk}, {"revoke": 1, "stop": 1}]
        return [
            Call("GET", address),
            Call("GET", address, fields),
            *(Call("POST", query, body | {"confirmed": 1}) for body in posts),
        ]


def _fields(world):
    """Every name by which a page's query or form refers to a row."""
    return {
        **dict.fromkeys(["subject", "corpus", "to"], world.corpus.pk),
        **dict.fromkeys(["text", "texts"], world.text.pk),
        "author": world.author.pk,
        "chain": world.chain.pk,
        "like": world.lab_chain.pk,
        "name": "Changed",
        "title": "Changed",
        "action": "move",
        "username": "bob",
    }


def bodies(here, there):
    """Good requests for each of the API's operations that takes a body."""
    ours, theirs, prose = {"corpus": here.corpus.pk}, {"corpus": there.corpus.pk}, UNSEEN[LADY]
    return {
        "generate": [
            theirs,
            {"chains": [there.chain.pk]},
            ours | {"authors": [there.author.pk], "save": True},
        ],
        "upload_files": [theirs],
        "add_text": [theirs | {"text": prose}],
        "read_table": [{"text": "what", "author": "who"}],
        "create_corpus": [{"name": "New"}],
        "change_corpus": [{"name": "Changed"}],
        "share_corpus": [{"remove": ["bob"]}],
        "rename_author": [{"name": "Changed"}],
        "merge_author": [{"into": there.second.pk}],
        "change_text": [{"title": "Changed"}],
        "train_chain": [{"author": there.author.pk, "order": 1}],
        "choose_chain": [{"author": there.author.pk}],
        "upload_chain": [{}],
        "score_text": [{"text": prose}],
        "export_chain": [{"form": "arpa"}],
        "compare": [
            theirs | {"text": prose},
            ours | {"text_id": there.text.pk},
            ours | {"text": prose, "suspect": there.author.pk},
        ],
        "compare_texts": [theirs, ours | {"text_ids": [there.text.pk]}],
        "compare_files": [theirs],
        "create_lab_chain": [{"chain": there.chain.pk}],
        "upload_lab_chain": [{"kind": "edges"}],
        "ask_lab_chain": [{"question": "long_run"}],
        "rank_links": [{"links": "a b\nb a"}],
        "rank_file": [{}],
    }
