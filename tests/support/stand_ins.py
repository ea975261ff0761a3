"""Stand-ins for DBpedia Spotlight, and for a SPARQL endpoint that misbehaves."""

import json
import re
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, quote

import urllib3

STACK_TRACE = b"java.lang.ArrayIndexOutOfBoundsException: -1\n\tat org.dbpedia.spotlight.db.Model"


class Reply(NamedTuple):
    """Status 0 drops the connection. `missing` bytes of the body are promised and never sent."""

    status: int = 200
    body: bytes = b""
    headers: tuple = ()
    delay: float = 0
    missing: int = 0


class StandIn:
    """Answers with `faults`, first to last, and then with `outage` or else properly."""

    def __init__(self):
        self.faults, self.outage, self.requests, self.connections = [], None, [], set()
        self._lock = threading.Lock()

    def respond(self, request, body):
        form = {name: values[0] for name, values in parse_qs(body.decode()).items()}
        with self._lock:
            self.requests.append(form | {"login": request.headers["Authorization"]})
            self.connections.add(request.client_address)
            fault = self.faults.pop(0) if self.faults else self.outage
        return fault or self.answer(request, form)

    @contextmanager
    def serving(self, path):
        """Yields its URL."""
        with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
            server.stand_in, server.handle_error = self, lambda *_: None
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}{path}"
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        reply = self.server.stand_in.respond(self, body)
        time.sleep(reply.delay)
        self.close_connection |= bool(reply.missing or not reply.status)
        if reply.status:
            self.send_response(reply.status)
            length = ("Content-Length", len(reply.body) + reply.missing)
            for header in (("Content-Type", "application/json"), length, *reply.headers):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.body)

    def log_message(self, *_):
        pass


class Spotlight(StandIn):
    """Links each of `phrases` to its title wherever it stands, overlaps included.

    As in the real one, scalars are strings, offsets count UTF-16 units, `Resources` is absent
    without a match, and a fault is a 400 with a stack trace. `recorded` replies are replayed.
    """

    def __init__(self, phrases, recorded=(), delay=0):
        super().__init__()
        self.phrases, self.delay = phrases, delay
        self._recorded = {json.loads(reply)["@text"]: reply for reply in recorded}

    def answer(self, request, form):
        text = form.get("text", "")
        if request.path != "/rest/annotate":
            return Reply(404)
        if int(request.headers["Content-Length"]) > 2_097_152:
            return Reply(413)
        if not text.strip() or "POISON" in text or "\0" in text:
            return Reply(400, STACK_TRACE)
        if request.headers["Accept"] != "application/json":
            return Reply(body=b"<html></html>")
        reply = {"@text": text, "@confidence": form["confidence"], "@support": form["support"]}
        if resources := list(self._resources(text.replace("’", "'"))):
            reply["Resources"] = resources
        body = self._recorded.get(text) or json.dumps(reply, ensure_ascii=False).encode()
        return Reply(body=body, delay=self.delay)

    def _resources(self, text):
        for phrase, title in self.phrases.items():
            name = re.sub(r'["#%<>?\[\\\]^`{|}_]', lambda c: quote(c[0]).replace("_", "%5F"), title)
            for found in re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", text):
                yield {
                    "@URI": "http://dbpedia.org/resource/" + name.replace(" ", "_"),
                    "@support": "104",
                    "@types": "",
                    "@surfaceForm": phrase,
                    "@offset": str(len(text[: found.start()].encode("utf-16-le")) // 2),
                    "@similarityScore": "9.5E-1",
                    "@percentageOfSecondRank": "1.2E-5",
                }


class SparqlProxy(StandIn):
    """Passes queries on to a real endpoint. `alter` may change each reply."""

    def __init__(self, endpoint):
        super().__init__()
        self._endpoint, self.alter, self.passed_headers = endpoint, lambda reply: reply, []

    def answer(self, request, form):
        headers = {"Accept": request.headers["Accept"]}
        with urllib3.PoolManager() as pool:
            real = pool.request(
                "POST", self._endpoint, fields=form, headers=headers, encode_multipart=False
            )
        own = tuple((name, value) for name, value in real.headers.items() if name.startswith("X-"))
        self.passed_headers += dict(own)
        return self.alter(Reply(real.status, real.data, own))
