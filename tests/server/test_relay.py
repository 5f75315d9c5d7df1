"""What passes between the client and the provider, byte for byte."""

import json
import re
import socket
import ssl
import subprocess
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from http.client import IncompleteRead

import pytest

from served import CHAT, DIAGNOSIS, Scripted, Wire, event, history, serve
from servers import PATIENCE

DONE = b"data: [DONE]\n\n"
STREAM = b": keep-alive\n\n" + event(DIAGNOSIS[:5]) + event(DIAGNOSIS[5:]) + event(finish="stop") + DONE


@pytest.fixture(scope="module")
def server(scripted):
    with serve("--store", "memory", "--upstream", f"{scripted.url}/api/paas/v4/?version=1") as server:
        yield server


def stream(server, user):
    return server.open("POST", CHAT, {"messages": history("嗓子疼"), "user": user, "stream": True})


def was_observed(server, user):
    return bool(server.call("pending", user=user))


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("encoding", ["identity", "gzip", "deflate"])
def test_a_stream_that_comes_a_byte_at_a_time_is_unchanged_and_observed(newline, encoding, server, scripted, user):
    payload = STREAM.replace(b"\n", newline)
    if encoding != "identity":
        packer = zlib.compressobj(wbits=31 if encoding == "gzip" else 15)
        payload = packer.compress(payload) + packer.flush()

    def script(wire):
        wire.start(f"content-encoding: {encoding}")
        wire.send(*(bytes([byte]) for byte in payload), b"")

    scripted.script = script
    response = server.chat(user, "嗓子疼", stream=True, headers={"Accept-Encoding": "br"})
    assert (response.raw, response.headers["content-encoding"]) == (payload, encoding)
    assert scripted.received[-1].headers["accept-encoding"] == "identity"
    assert was_observed(server, user)


def test_each_piece_arrives_before_the_next_is_sent_and_the_last_is_observed_first(server, scripted, user):
    pieces, arrived = [event(DIAGNOSIS), event(finish="stop")], threading.Semaphore(0)

    def script(wire):
        wire.start()
        for piece in pieces:
            wire.send(piece)
            arrived.acquire(timeout=PATIENCE)

    scripted.script = script
    with stream(server, user) as connection:
        response = connection.getresponse()
        for piece in pieces:
            assert response.read(len(piece)) == piece
            assert was_observed(server, user) == (piece == pieces[-1])
            arrived.release()


@pytest.mark.parametrize("has_begun", [False, True])
def test_the_provider_is_dropped_when_the_client_goes(has_begun, server, scripted, user):
    reached, dropped = threading.Event(), threading.Event()

    def script(wire):
        if has_begun:
            wire.start()
            wire.send(event(DIAGNOSIS))
        reached.set()
        wire.wait_for_close()
        dropped.set()

    scripted.script = script
    with stream(server, user) as connection:
        assert reached.wait(PATIENCE)
        if has_begun:
            with connection.getresponse() as response:
                response.read(1)
    assert dropped.wait(PATIENCE)
    assert not was_observed(server, user)


def test_a_stream_that_breaks_off_breaks_off_for_the_client_and_teaches_nothing(server, scripted, user):
    scripted.script = lambda wire: (wire.start(), wire.send(event(DIAGNOSIS)))
    with pytest.raises(IncompleteRead) as broken:
        server.chat(user, "嗓子疼", stream=True)
    assert broken.value.partial == event(DIAGNOSIS)
    scripted.script = lambda wire: (wire.start(), wire.send(event(DIAGNOSIS), b'data: {"error": {}}\n\n', DONE, b""))
    assert server.chat(user, "嗓子疼", stream=True).raw.endswith(DONE)
    assert not was_observed(server, user)


@pytest.mark.parametrize("has_length", [True, False])
def test_a_whole_reply_is_observed(has_length, server, scripted, user):
    body = json.dumps({"choices": [{"message": {"content": DIAGNOSIS}}]}).encode()
    scripted.script = lambda wire: wire.whole(body) if has_length else (wire.head(200), wire.wfile.write(body))
    assert server.chat(user, "嗓子疼").raw == body
    assert was_observed(server, user)


def test_errors_and_headers_pass_but_not_those_of_one_connection(server, scripted, user):
    theirs = ["retry-after: 7", "x-request-id: r1", "keep-alive: timeout=5", "connection: x-hop", "x-hop: 1"]
    scripted.script = lambda wire: wire.whole(b"slow down", 429, *theirs)
    ours = {"Authorization": "Bearer sk-1", "X-Custom": "1", "Connection": "X-Hop", "X-Hop": "1", "TE": "trailers"}
    response = server.chat(user, "你好", headers={**ours, "Cookie": "a=b", "Proxy-Authorization": "Basic eDp5"})
    assert (response.status, response.raw) == (429, b"slow down")
    assert [response.headers[name] for name in ("retry-after", "x-request-id", "keep-alive", "x-hop")] == [
        "7",
        "r1",
        None,
        None,
    ]
    headers = scripted.received[-1].headers
    assert (headers["authorization"], headers["x-custom"], f"http://{headers['host']}") == (
        "Bearer sk-1",
        "1",
        scripted.url,
    )
    assert not {"x-hop", "te", "cookie", "proxy-authorization"} & {name.lower() for name in headers}


def test_other_paths_and_bodies_that_we_cannot_read_pass_unchanged(server, scripted):
    scripted.script = Wire.whole
    for method, path, body in [
        ("GET", "/models/org%2Fname?limit=1", None),
        ("DELETE", "/responses/resp_1", None),
        ("POST", "/audio/transcriptions", bytes(range(256))),
        ("POST", "/chat/completions", b"{not json"),
        ("POST", "/responses", b'{ "prompt": {"id": "p"} }'),
        ("POST", "/chat/completions", b'{ "seed": 123456789012345678901234567890, "messages": [] }'),
    ]:
        assert server.request(method, f"/v1{path}", body).status == 200
        route, _, query = path.partition("?")
        assert scripted.received[-1].line == f"{method} /api/paas/v4{route}?version=1{query and '&'}{query} HTTP/1.1"
        assert scripted.received[-1].raw == (body or b"")


@pytest.mark.parametrize("path", ["../x", "a/../../x", "%2e%2E/x", "..%2fx", "..%5Cx", "%252e%252e/x", "..;/x"])
def test_a_path_cannot_climb_out_of_the_base(path, server, scripted):
    calls = len(scripted.received)
    assert server.request("GET", f"/v1/{path}").status == 400
    assert len(scripted.received) == calls


def test_a_redirect_is_passed_on_and_not_followed(server, scripted, user):
    scripted.script = lambda wire: wire.whole(b"", 307, f"location: {scripted.url}/elsewhere")
    calls = len(scripted.received)
    assert server.chat(user, "你好").status == 307
    assert len(scripted.received) == calls + 1


def test_a_provider_on_tls_must_have_a_trusted_certificate(tmp_path):
    for name in ("own", "other"):
        command = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        command += " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
        files = ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subprocess.run(["openssl", *command.split(), *files], cwd=tmp_path, check=True, capture_output=True)
    context, provider = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Scripted()
    context.load_cert_chain(tmp_path / "own.pem", tmp_path / "own.key")
    provider.socket, provider.script = context.wrap_socket(provider.socket, server_side=True), Wire.whole
    with provider:
        for trusted, status in [("own.pem", 200), ("other.pem", 502)]:
            upstream = provider.url.replace("http", "https")
            with serve("--upstream", upstream, SSL_CERT_FILE=str(tmp_path / trusted)) as server:
                assert server.request("GET", "/v1/models").status == status


def test_a_provider_that_is_down_gives_an_error_with_no_key_in_it(user):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with serve("--store", "memory", "--upstream", f"http://127.0.0.1:{closed.getsockname()[1]}?key=sk-1") as server:
            response = server.chat(user, "你好")
            assert (response.status, response.body["error"]["code"]) == (502, "provider_unreachable")
            assert "sk-1" not in server.log.read_text() + response.raw.decode()


def test_200_streams_at_once_lose_and_mix_nothing(server, scripted, user):
    budgets, all_open = range(1000, 1200), threading.Barrier(200, timeout=PATIENCE)

    def script(wire):
        wire.start()
        all_open.wait()
        wire.send(*map(event, wire.received.body["messages"][-1]["content"]), DONE, b"")

    def converse(budget):
        server.chat(f"{user}{budget}", f"我的预算是{budget}元", stream=True)
        events = server.chat(f"{user}{budget}", "我的预算是多少", stream=True).raw.split(b"\n\n")[:-2]
        return re.findall(
            r"\d{4}(?=元)", "".join(json.loads(it[5:])["choices"][0]["delta"]["content"] for it in events)
        )

    scripted.script = script
    with ThreadPoolExecutor(len(budgets)) as threads:
        assert list(threads.map(converse, budgets)) == [[str(budget)] for budget in budgets]
