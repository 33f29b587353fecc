"""An OpenAI-compatible server on loopback, whose model agrees to everything unless told otherwise."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FRONT = "---\nname: export\ndescription: Use when exporting a report.\n---\n\n"
WORDY = "It is really very important that you always make sure to close the workbook after you have saved it."
TIGHT = "Always close the workbook after saving it."
RETRY = "In the event that an upload fails, you are to retry the upload at most 3 times, waiting 5 seconds in between."
SHORT_RETRY = "If an upload fails, retry at most 3 times, waiting 5 seconds in between."
RULE = "Never overwrite the customer's source spreadsheet."
PARAPHRASE = "The source spreadsheet that the customer sent must never be clobbered."
CODE = "```sh\nexport-report --format csv\n```\n"
RULES = f"- {WORDY}\n- {RULE}\n- {RETRY}\n- Write dates in UTC.\n- {PARAPHRASE}\n"
TEXT = f"{FRONT}## Rules\n\n{RULES}\n## Usage\n\nRun:\n\n{CODE}"
RESULT = TEXT.replace(WORDY, TIGHT).replace(RETRY, SHORT_RETRY).replace(f"- {PARAPHRASE}\n", "")
EDITS = [([WORDY], TIGHT), ([RETRY], SHORT_RETRY), ([RULE, PARAPHRASE], "")]


def requirement(passage, /, **changes):
    negated = "never" in passage["text"].lower()
    fields = {"type": "rule", "negated": negated, "tool": "", "follows": "", "confident": True}
    return {"passage": passage["id"], "quote": passage["text"], **fields, **changes}


def completion(content, finish_reason="stop", refusal=None, prompt_tokens=100):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choices = [{"index": 0, "finish_reason": finish_reason, "message": message}]
    return 200, {"choices": choices, "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 10}}


class Model:
    """`edits` are (texts of the passages, new text). `answers` replaces the answer to one kind of request."""

    def __init__(self):
        self.edits, self.equivalent, self.answers = EDITS, [], {}

    def answer(self, kind, data):
        return self.answers.get(kind, getattr(self, kind))(data)

    def propose(self, data):
        ids = {passage["text"]: passage.get("id") for passage in data["passages"]}
        cited = [([ids[text] for text in texts], new) for texts, new in self.edits if all(map(ids.get, texts))]
        return {"edits": [{"keep": names[0], "remove": names[1:], "text": new} for names, new in cited]}

    def extract(self, data):
        return {"requirements": [requirement(passage) for passage in data["passages"]]}

    audit = extract

    def relate(self, data):
        def relation(pair):
            return "equivalent" if {pair["first"]["text"], pair["second"]["text"]} in self.equivalent else "unrelated"

        return {"relations": [{"pair": pair["id"], "relation": relation(pair)} for pair in data["pairs"]]}

    def verify(self, data):
        return {"lost": [], "added": [], "faithful": True}

    def compare(self, data):
        return {"comparisons": [{"id": each["id"], "missing": []} for each in data["comparisons"]]}


class Server(ThreadingHTTPServer):
    """`fault(kind, data)` may give a (status, body) to send in place of the model's answer."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.model, self.fault, self.delay = Model(), lambda kind, data: None, 0
        self.requests, self.busy, self.busiest, self.lock = [], 0, 0, threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def asked(self, kind=None):
        return [body["messages"][1]["content"] for name, body in self.requests if kind in (None, name)]

    def handle_error(self, request, client_address):
        """A client that timed out has hung up."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        kind, data = body["response_format"]["json_schema"]["name"], json.loads(body["messages"][1]["content"])
        with server.lock:
            server.requests.append((kind, body))
            server.busy += 1
            server.busiest = max(server.busiest, server.busy)
        time.sleep(server.delay)
        status, reply = server.fault(kind, data) or completion(json.dumps(server.model.answer(kind, data)))
        with server.lock:
            server.busy -= 1
        content = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
