"""A dump server on loopback, with Wikimedia's layout and some of its bad days."""

import hashlib
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

JOBS = {"page_props": "pagepropstable"}


class DumpServer(ThreadingHTTPServer):
    """`faults` maps the end of a path to what goes wrong with its next requests, one by one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/dumps"
        self.files, self.faults, self.requests = {}, {}, []
        self.open, self.most_open, self.lock = 0, 0, threading.Lock()

    def publish(self, wiki, date, files, unfinished=()):
        jobs = {}
        for short, content in files.items():
            table, name = short.partition(".")[0], f"{wiki}-{date}-{short}"
            job = JOBS.get(table, f"{table}table") if ".sql" in short else "articlesmultistreamdump"
            status = "in-progress" if job in unfinished else "done"
            self.files[f"/{wiki}/{date}/{name}"] = content
            jobs.setdefault(job, {"status": status, "files": {}})["files"][name] = {
                "size": len(content),
                "url": f"/{wiki}/{date}/{name}",
                "sha1": hashlib.sha1(content).hexdigest(),
            }
        self.files[f"/{wiki}/{date}/dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()

    def content(self, path):
        if not path.endswith("/"):
            return self.files.get(path)
        below = {name[len(path) :].split("/")[0] for name in self.files if name.startswith(path)}
        return "".join(f'<a href="{name}/">{name}/</a>\n' for name in below).encode() or None

    def fetched(self, ending):
        return [headers for path, headers in self.requests if path.endswith(ending)]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, self.path.removeprefix("/dumps")
        with server.lock:
            server.requests.append((path, dict(self.headers)))
            server.open += 1
            server.most_open = max(server.most_open, server.open)
            queues = [queue for end, queue in server.faults.items() if path.endswith(end) and queue]
            fault = queues[0].pop(0) if queues else None
        time.sleep(0.01)  # So that requests made at once do overlap.
        with server.lock:
            server.open -= 1
        content = server.content(path)
        if content is None or isinstance(fault, int):
            self.send_response(fault or 404)
            self.send_header("Retry-After", "0")
            self.end_headers()
            return
        start = 0 if fault == "no range" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        body = content[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write({"cut": body[: len(body) // 2], "garble": body[::-1]}.get(fault, body))

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def dump_server():
    with DumpServer() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
