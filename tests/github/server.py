"""The part of GitHub's API that the Action uses, on loopback, as GitHub documents it."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

REPOSITORY = "octo/skills"
TOKEN = "ghs_local0test0token"
ACTIONS_BOT = "github-actions[bot]"
FORBIDDEN = {"message": "Resource not accessible by integration"}


class Reply(NamedTuple):
    status: int
    data: object
    headers: tuple[tuple[str, str], ...] = ()


class Fault(NamedTuple):
    method: str
    reply: Reply
    # A server may fail after it has done the work.
    applied: bool


class GitHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        # As on Enterprise Server, so that a client that drops the prefix fails.
        self.api_url = f"{self.url}/api/v3"
        self.login, self.read_only = ACTIONS_BOT, False
        self.comments, self.pulls, self.requests, self.git_credentials = [], [], [], []
        self._faults, self._ids = [], count(1)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def add_comment(self, login, body):
        user = {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}
        self.comments.append({"id": next(self._ids), "user": user, "body": body})
        return self.comments[-1]

    def fail(self, method, status, message="Failed", headers=None, times=1, applied=False):
        reply = Reply(status, {"message": message}, tuple((headers or {}).items()))
        self._faults += [Fault(method, reply, applied)] * times

    @property
    def writes(self):
        return [method for method, path in self.requests if method != "GET" and path != "/api/graphql"]

    def answer(self, method, target, headers, fields):
        path, query = urlsplit(target).path, dict(parse_qsl(urlsplit(target).query))
        if not path.startswith("/api/"):
            self.git_credentials.append(headers.get_all("Authorization"))
            return Reply(404, {"message": "Not Found"})
        self.requests.append((method, path))
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return Reply(401, {"message": "Bad credentials"})
        fault = next((each for each in self._faults if each.method == method), None)
        if fault is None:
            return self._route(method, path, query, fields)
        self._faults.remove(fault)
        if fault.applied:
            self._route(method, path, query, fields)
        return fault.reply

    def _route(self, method, path, query, fields):
        if path == "/api/v3/user":
            return Reply(403, FORBIDDEN) if self.login.endswith("[bot]") else Reply(200, {"login": self.login})
        if path == "/api/graphql":
            return Reply(200, {"data": {"viewer": {"login": self.login}}})
        if method != "GET" and self.read_only:
            return Reply(403, FORBIDDEN)
        if len(fields.get("body", "")) > 65_536:
            return _invalid("Body is too long (maximum is 65536 characters)")
        route = path.removeprefix(f"/api/v3/repos/{REPOSITORY}/")
        match method, re.sub(r"\d+", "N", route):
            case "GET", "issues/N/comments":
                return self._page(path, query, self.comments)
            case "POST", "issues/N/comments":
                return Reply(201, self.add_comment(self.login, fields["body"]))
            case "PATCH", "issues/comments/N":
                return _edit(self.comments, route, fields)
            case "GET", "pulls":
                return self._page(path, query, self._pulls(query.get("state", "open"), query["head"]))
            case "POST", "pulls":
                return self._open_pull(fields)
            case "PATCH", "pulls/N":
                return _edit(self.pulls, route, fields)
        return Reply(404, {"message": "Not Found"})

    def _page(self, path, query, items):
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        link = f'<{self.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
        headers = (("Link", link),) if len(items) > page * size else ()
        return Reply(200, items[(page - 1) * size : page * size], headers)

    def _pulls(self, state, label):
        return [pull for pull in self.pulls if pull["state"] == state and pull["head"]["label"] == label]

    def _open_pull(self, fields):
        head = {"ref": fields["head"], "label": f"{REPOSITORY.partition('/')[0]}:{fields['head']}"}
        if self._pulls("open", head["label"]):
            return _invalid(f"A pull request already exists for {head['label']}.")
        number = next(self._ids)
        own = {"id": number, "number": number, "state": "open", "head": head, "base": {"ref": fields["base"]}}
        self.pulls.append(fields | own)
        return Reply(201, self.pulls[-1])


def _invalid(message):
    return Reply(422, {"message": "Validation Failed", "errors": [{"code": "custom", "message": message}]})


def _edit(items, route, fields):
    for item in items:
        if route.endswith(f"/{item['id']}"):
            item.update(fields)
            return Reply(200, item)
    return Reply(404, {"message": "Not Found"})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fields = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        reply = self.server.answer(self.command, self.path, self.headers, fields)
        content = json.dumps(reply.data).encode()
        self.send_response(reply.status)
        for name, value in (("Content-Length", len(content)), *reply.headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass
