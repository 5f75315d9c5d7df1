"""A running `beiwang serve`, and a provider whose every byte a test decides."""

import json
import os
import re
import socket
import socketserver
import subprocess
import tempfile
import threading
from contextlib import closing, contextmanager
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection, parse_headers
from pathlib import Path

from built import DEBUG
from servers import PATIENCE, eventually

COMMAND = [os.environ.get("BEIWANG_COMMAND", DEBUG / "beiwang")]
CHAT = "/v1/chat/completions"
DIAGNOSIS = "已确认您患有急性咽炎。"


def environment(home, **more):
    """So that no test touches the developer's own store, token or key."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("BEIWANG_")}
    return {**inherited, "XDG_DATA_HOME": str(home), **more}


def history(*texts):
    return [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(texts)]


@dataclass
class Exchanged:
    """A request or a response."""

    headers: Message
    raw: bytes
    status: int = 0
    line: str = ""

    @property
    def body(self):
        return json.loads(self.raw)


@dataclass
class Server:
    process: subprocess.Popen
    log: Path
    port: int
    token: str | None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @contextmanager
    def open(self, method, path, body=None, headers=None):
        body = json.dumps(body, ensure_ascii=False).encode() if isinstance(body, dict | list) else body
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            connection.request(method, path, body, headers or {})
            yield connection

    def request(self, *arguments, **keywords):
        with self.open(*arguments, **keywords) as connection:
            response = connection.getresponse()
            return Exchanged(response.headers, response.read(), response.status)

    def call(self, name, **fields):
        response = self.request("POST", f"/memory/{name}", fields, {"X-Beiwang-Token": self.token or ""})
        assert response.status == 200, response.raw
        return response.body

    def facts(self, user):
        return [fact["text"] for fact in self.call("facts", user=user)]

    def chat(self, user, *texts, headers=None, **fields):
        return self.request("POST", CHAT, {"model": "m", "messages": history(*texts), "user": user, **fields}, headers)


@contextmanager
def serve(*arguments, command=COMMAND, listen="127.0.0.1:0", **variables):
    with tempfile.TemporaryDirectory() as home, (log := Path(home, "log")).open("w") as output:
        arguments = [*command, "serve", "--listen", listen, *arguments]
        with subprocess.Popen(arguments, env=environment(home, **variables), stdout=output, stderr=output) as process:
            try:
                eventually(lambda: "  token" in log.read_text() or process.poll() is not None)
                started = re.search(r"serving on http://\S+:(\d+)", log.read_text())
                assert started, log.read_text()
                yield Server(process, log, int(started[1]), variables.get("BEIWANG_TOKEN"))
            finally:
                process.kill()


def event(text=None, finish=None):
    choice = {"index": 0, "delta": {"content": text}, "finish_reason": finish}
    return f"data: {json.dumps({'choices': [choice]}, ensure_ascii=False)}\n\n".encode()


class Scripted(socketserver.ThreadingTCPServer):
    """Calls `script` with a `Wire` for each request."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Wire)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.received = []
        self.script = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Wire(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        line, headers = self.rfile.readline().decode().strip(), parse_headers(self.rfile)
        self.received = Exchanged(headers, self.rfile.read(int(headers.get("content-length", 0))), line=line)
        self.server.received.append(self.received)
        self.server.script(self)

    def head(self, status, *headers):
        self.wfile.write("\r\n".join([f"HTTP/1.1 {status} -", "connection: close", *headers, "", ""]).encode())

    def whole(self, body=b"{}", status=200, *headers):
        self.head(status, f"content-length: {len(body)}", *headers)
        self.wfile.write(body)

    def start(self, *headers):
        self.head(200, "content-type: text/event-stream", "transfer-encoding: chunked", *headers)

    def send(self, *pieces):
        """An empty piece ends the stream."""
        for piece in pieces:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))

    def wait_for_close(self):
        try:
            self.connection.recv(1, socket.MSG_PEEK)
        except ConnectionResetError:
            return
