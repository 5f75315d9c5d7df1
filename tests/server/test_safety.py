"""The token, other sites, the limits, the log and stopping."""

import signal
import socket
import subprocess
import sys
import threading
from importlib.util import find_spec

import pytest

from served import CHAT, COMMAND, Wire, environment, event, history, serve
from servers import PATIENCE, eventually

TOKEN, KEY = "token-1234", "sk-held-5678"
SIGNED = {"X-Beiwang-Token": TOKEN}
FRIEND = "http://localhost:3000"


@pytest.fixture(scope="module")
def locked(scripted):
    arguments = ["--allow-origin", f"{FRIEND}/", "--allow-host", "memory.test", "--max-body", "1"]
    with serve("--store", "memory", "--upstream", scripted.url, *arguments, BEIWANG_TOKEN=TOKEN) as server:
        yield server


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["--listen", "0.0.0.0:0"], {}, "BEIWANG_TOKEN"),
        (["--listen", "[::]:0"], {"BEIWANG_TOKEN": " "}, "BEIWANG_TOKEN"),
        (["--listen", "8420"], {}, "HOST:PORT"),
        (["--upstream", "api.example.test/v1?key=secret"], {}, "base URL"),
        (["--user", ""], {}, "user: an id"),
        (["--allow-origin", "*"], {}, "a scheme"),
        ([], {"BEIWANG_UPSTREAM_KEY": "Bearer secret"}, "BEIWANG_UPSTREAM_KEY"),
    ],
)
def test_it_refuses_to_start(arguments, variables, cause, tmp_path):
    command, variables = [*COMMAND, "serve", *arguments], environment(tmp_path, **variables)
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, cause in done.stderr, "secret" in done.stderr) == (2, True, False), done.stderr
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("headers", [{}, {"X-Beiwang-Token": TOKEN[:-1]}, {"Authorization": "Bearer "}])
def test_every_path_but_health_and_the_page_needs_the_token(headers, locked, scripted, user):
    calls, body = len(scripted.received), {"user": user, "text": "我不吃辣", "messages": history("我不吃辣")}
    for path in ["/memory/remember", CHAT, "/mcp", "/v1/models", "/nowhere"]:
        assert locked.request("POST", path, body, headers).status == 401
    for path, status in [("/metrics", 401), ("/openapi.json", 401), ("/healthz", 200), ("/", 200), ("/page.js", 200)]:
        assert locked.request("GET", path, headers=headers).status == status
    assert (locked.facts(user), len(scripted.received)) == ([], calls)


def test_the_token_never_goes_to_the_provider_and_the_clients_own_key_does(locked, scripted, user):
    scripted.script = Wire.whole
    for headers, key in [
        ({**SIGNED, "Authorization": "Bearer sk-own"}, "Bearer sk-own"),
        ({**SIGNED, "Authorization": f"Bearer {TOKEN}", "x-api-key": TOKEN, "x-goog-api-key": TOKEN}, None),
        ({"Authorization": f"bearer {TOKEN}"}, None),
    ]:
        assert locked.chat(user, "你好", headers=headers).status == 200
        assert TOKEN not in str(scripted.received[-1].headers)
        assert scripted.received[-1].headers["authorization"] == key
    scripted.script = lambda wire: wire.whole(b"", 307, f"location: {scripted.url}/elsewhere")
    assert locked.chat(user, "你好", headers=SIGNED).body["error"]["code"] == "provider_redirect"


def test_a_held_key_takes_the_tokens_place_and_no_text_or_key_is_logged(scripted, user):
    with serve("--upstream", scripted.url, BEIWANG_TOKEN=f"{TOKEN}\n", BEIWANG_UPSTREAM_KEY=KEY) as server:
        scripted.script, body = Wire.whole, {"messages": history("我对花生过敏"), "user": user}
        for path, given, sent in [
            (CHAT, {"Authorization": f"Bearer {TOKEN}"}, [f"Bearer {KEY}", None]),
            (CHAT, {**SIGNED, "Authorization": "Bearer sk-own"}, [f"Bearer {KEY}", None]),
            ("/v1/messages", {"x-api-key": TOKEN}, [None, KEY]),
        ]:
            assert server.request("POST", path, body, given).status == 200
            assert [scripted.received[-1].headers[name] for name in ("authorization", "x-api-key")] == sent
        assert server.request("POST", CHAT, body, {"Authorization": f"Bearer {KEY}"}).status == 401
        scripted.script = lambda wire: None
        for path in (CHAT, "/mcp", "/memory/observe"):
            assert server.request("POST", f"{path}?q={TOKEN}", body, SIGNED).status >= 400
        log = server.log.read_text()
        assert "could not be reached" in log
        assert not any(secret in log for secret in (TOKEN, KEY, "sk-own", "花生", user))


def test_a_page_of_another_site_cannot_reach_it(server, user):
    def status(**headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        paths = ["/memory/remember", "/mcp", CHAT]
        return {server.request("POST", path, {"user": user, "text": "我不吃辣"}, headers).status for path in paths}

    for origin in ["https://other.test", "null", "http://127.0.0.1:1", f"{server.url}.other.test"]:
        assert status(Origin=origin) == {403}
    for host in ["other.test", "localhost.other.test", "127.0.0.1.other.test"]:
        assert status(Host=host, Origin=f"http://{host}", Sec_Fetch_Site="same-origin") == {403}
    assert status(Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="no-cors") == {403}
    assert server.facts(user) == []
    for host in [f"127.0.0.1:{server.port}", "localhost:1", "[::1]:1", "host.docker.internal:1"]:
        assert server.request("GET", "/metrics", headers={"Host": host, "Origin": f"http://{host}"}).status == 200


def test_the_operator_may_allow_a_host_and_an_origin(locked):
    assert locked.request("GET", "/healthz", headers={"Host": "Memory.test:443"}).status == 200
    assert locked.request("GET", "/metrics", headers={**SIGNED, "Host": "other.test"}).status == 403
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "x-beiwang-token"}
    for origin, status, allowed in [(FRIEND, 204, FRIEND), ("http://localhost:3001", 403, None)]:
        response = locked.request("OPTIONS", CHAT, headers={**asking, "Origin": origin})
        assert (response.status, response.headers["access-control-allow-origin"]) == (status, allowed)
    response = locked.request("POST", "/memory/users", {}, {**SIGNED, "Origin": FRIEND})
    assert (response.status, response.headers["access-control-allow-origin"]) == (200, FRIEND)


def test_a_body_past_the_limit_gets_a_clear_refusal(locked):
    for body in (b" " * (8 << 20), iter([b" " * (1 << 20)] * 8)):
        response = locked.request("POST", CHAT, body, SIGNED)
        assert (response.status, "--max-body" in response.body["error"]["message"]) == (413, True)


def test_time_and_concurrency_are_limited(scripted, user):
    with serve("--store", "memory", "--upstream", scripted.url, "--max-requests", "1", "--timeout", "1") as server:
        scripted.script = Wire.wait_for_close
        assert server.chat(user, "你好").status == 504
        assert server.request("POST", "/memory/users", b"{", {"Content-Length": "2"}).status == 408

        def trickle(wire):
            wire.start()
            while not finished.wait(0.05):
                wire.send(event("好"))
            wire.send(b"")

        scripted.script, finished = trickle, threading.Event()
        with server.open("GET", "/v1/stream") as connection, connection.getresponse():
            busy = server.request("GET", "/metrics")
            assert (busy.status, busy.body["code"], busy.headers["retry-after"]) == (503, "busy", "1")
            assert server.request("GET", "/healthz").status == 200
            finished.set()
            eventually(lambda: server.request("GET", "/metrics").status == 200)


wheel = pytest.param(
    [sys.executable, "-m", "beiwang"], marks=pytest.mark.skipif(not find_spec("beiwang"), reason="no Python package")
)


@pytest.mark.parametrize("command", [COMMAND, wheel], ids=["binary", "wheel"])
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=lambda stop: stop.name)
def test_a_signal_lets_the_stream_in_hand_end(command, stop, scripted, user):
    stopping = threading.Event()
    scripted.script = lambda wire: (wire.start(), stopping.wait(PATIENCE), wire.send(event("好", "stop"), b""))
    with (
        serve("--upstream", scripted.url, "--drain", "600", command=command) as server,
        socket.create_connection(("127.0.0.1", server.port)),
        server.open("POST", CHAT, {"messages": history("你好"), "user": user}) as connection,
    ):
        response = connection.getresponse()
        server.process.send_signal(stop)
        eventually(lambda: "stopping" in server.log.read_text())
        stopping.set()
        assert response.read() == event("好", "stop")
        assert server.process.wait(PATIENCE) == 0
        assert "Traceback" not in server.log.read_text()


def test_a_stream_that_never_ends_does_not_keep_it_from_stopping(scripted):
    scripted.script = lambda wire: (wire.start(), wire.wait_for_close())
    with (
        serve("--upstream", scripted.url, "--drain", "0") as server,
        server.open("GET", "/v1/stream") as connection,
        connection.getresponse(),
    ):
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
