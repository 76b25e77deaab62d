"""The scripted model: plays one script per thread, serves fixed pages, records every request."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .dialects import calls_a_tool, dialect_for

PORT = 8787  # Fixed: every run has a network namespace to itself.
URL = f"http://127.0.0.1:{PORT}"
REFUSAL = json.dumps({"error": {"type": "invalid_request_error", "message": "The script refuses."}})


class ModelServer(ThreadingHTTPServer):
    def __init__(self, scripts, pages, thread_of):
        """The last turn of each script repeats for ever."""
        super().__init__(("127.0.0.1", PORT), Handler)
        self.scripts = scripts
        self.pages = pages
        self.thread_of = thread_of
        self.requests = []
        self.last_active = time.monotonic()
        self.finished = False
        self._lock = threading.Lock()

    def next_turn(self, thread):
        with self._lock:
            script = self.scripts[thread]
            steps = script.pop(0) if len(script) > 1 else script[0]
            self.last_active = time.monotonic() + steps[0]["delay"]
            if thread == "main":
                self.finished = len(script) == 1 and not calls_a_tool(steps)
            return steps


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(None)

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        try:
            body = json.loads(raw)
        except ValueError:
            body = raw.decode(errors="replace")
        self.answer(body)

    def answer(self, body):
        path = self.path.partition("?")[0]
        headers = {name.lower(): value for name, value in self.headers.items()}
        dialect = dialect_for(path) if isinstance(body, dict) else None
        thread = self.server.thread_of(headers, body) if dialect else "other"
        record = {"thread": thread, "path": path, "headers": headers, "body": body, "time": time.time()}
        self.server.requests.append(record)
        if dialect:
            steps = [_fill(step, body) for step in self.server.next_turn(thread)]
            time.sleep(steps[0]["delay"])
            if status := steps[0].get("status"):
                self.send(status, "application/json", REFUSAL)
            else:
                self.send(200, "text/event-stream", "".join(dialect(steps, body.get("model"))))
        elif path in self.server.pages:
            self.send(200, "text/plain", self.server.pages[path])
        else:
            self.send(404, "application/json", "{}")

    def send(self, status, content_type, text):
        data = text.encode()
        try:
            self.send_response(status)
            self.send_header("content-type", content_type)
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # The agent may exit while a delayed turn is pending.

    def log_message(self, *args):
        pass


def _fill(step, body):
    for placeholder, pattern in step.get("find", {}).items():
        for match in re.findall(pattern, json.dumps(body))[-1:]:
            step = {**step, "input": json.loads(json.dumps(step["input"]).replace(placeholder, match))}
    return step
