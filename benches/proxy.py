"""Times the proxy against a stand-in provider on loopback, and opens 200 streams at once.

Usage: proxy.py [COMMAND], where COMMAND is the `beiwang` on PATH by default.
It fails if a stream loses or mixes anything.
"""

from __future__ import annotations

import asyncio
import json
import multiprocessing
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

CORPUS = Path(os.environ.get("BEIWANG_CORPUS", Path(__file__).with_name("sample.txt")))
USERS, CHATS, TURNS, WARM_UP_USERS = 50, 3, 10, 5
STREAMS = 200
REPLY = "这要看具体情况。可以先把条件列出来，再一项一项比较，最后按最看重的那一点来决定。" * 5
DONE = b"data: [DONE]\n\n"

Messages = list[dict[str, str]]


def chunk(data: bytes) -> bytes:
    return b"%x\r\n%s\r\n" % (len(data), data)


def event(text: str) -> bytes:
    return (
        f"data: {json.dumps({'choices': [{'index': 0, 'delta': {'content': text}}]}, ensure_ascii=False)}\n\n".encode()
    )


async def provide(listener: socket.socket) -> None:
    """Answers at once, or for the model `echo` streams the last message back once all have asked."""
    asked, all_have_asked = [], asyncio.Event()
    head = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
    first, rest = head + chunk(event(REPLY[:2])), chunk(event(REPLY[2:]))

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while True:
            try:
                headers = (await reader.readuntil(b"\r\n\r\n")).lower()
            except (asyncio.IncompleteReadError, ConnectionError):
                return writer.close()
            body = await reader.readexactly(int(headers.partition(b"content-length:")[2].split()[0]))
            if b'"echo"' in body:
                asked.append(body)
                if len(asked) == STREAMS:
                    all_have_asked.set()
                await all_have_asked.wait()
                writer.write(head)
                for character in json.loads(body)["messages"][-1]["content"]:
                    writer.write(chunk(event(character)))
                    await asyncio.sleep(0)
            else:
                writer.write(first)
                # A model's second piece never comes with its first.
                await asyncio.sleep(0.001)
                writer.write(rest)
            writer.write(chunk(DONE) + chunk(b""))

    await (await asyncio.start_server(answer, sock=listener, backlog=2 * STREAMS)).serve_forever()


def run_provider(listener: socket.socket) -> None:
    asyncio.run(provide(listener))


@contextmanager
def servers(command: str, store: str) -> Iterator[tuple[int, int]]:
    """Gives the ports of the provider and of the proxy."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # Accepted sockets inherit it.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        provider = multiprocessing.Process(target=run_provider, args=(listener,), daemon=True)
        provider.start()
        port = listener.getsockname()[1]
        arguments = ["serve", "--listen", "127.0.0.1:0", "--store", store, "--upstream", f"http://127.0.0.1:{port}/v1"]
        environment = {**os.environ, "BEIWANG_TOKEN": ""}
        with subprocess.Popen([command, *arguments], env=environment, stderr=subprocess.PIPE, text=True) as proxy:
            try:
                assert proxy.stderr
                yield port, int(proxy.stderr.readline().rpartition(":")[2])
            finally:
                proxy.terminate()
                provider.terminate()


def ask(connection: HTTPConnection, model: str, user: str, messages: Messages) -> tuple[float, str]:
    """Gives the seconds to the first byte of the stream, and its text."""
    body = json.dumps({"model": model, "stream": True, "user": user, "messages": messages}, ensure_ascii=False).encode()
    started = time.perf_counter()
    connection.request("POST", "/v1/chat/completions", body)
    response = connection.getresponse()
    stream = response.read(1)
    seconds = time.perf_counter() - started
    stream += response.read()
    assert stream.endswith(DONE), stream
    deltas = (json.loads(line[5:])["choices"][0]["delta"] for line in stream.split(b"\n\n")[:-2])
    return seconds, "".join(delta.get("content", "") for delta in deltas)


def connect(port: int) -> closing[HTTPConnection]:
    return closing(HTTPConnection("127.0.0.1", port, timeout=120))


def first_bytes(provider: int, proxy: int) -> tuple[list[float], list[float]]:
    """Each request goes both ways in turn. It names no session, so the proxy has to find it."""
    texts = [line for line in CORPUS.read_text("utf-8").splitlines() if line.strip()]
    direct, proxied = [], []
    with connect(provider) as straight, connect(proxy) as through:
        for chat in range(CHATS * (WARM_UP_USERS + USERS)):
            user, messages = f"user-{chat // CHATS}", [{"role": "system", "content": "你是一个助手。"}]
            for turn in range(TURNS):
                messages.append({"role": "user", "content": texts[(chat * TURNS + turn) % len(texts)]})
                (without, _), (seconds, reply) = ask(straight, "m", user, messages), ask(through, "m", user, messages)
                messages.append({"role": "assistant", "content": reply})
                # A request to forget is answered without the provider.
                if chat >= CHATS * WARM_UP_USERS and reply == REPLY:
                    direct.append(without)
                    proxied.append(seconds)
    return direct, proxied


def intact_streams(proxy: int) -> int:
    def is_intact(budget: int) -> bool:
        with connect(proxy) as connection:
            ask(connection, "m", f"many-{budget}", [{"role": "user", "content": f"我的预算是{budget}元"}])
            _, echo = ask(connection, "echo", f"many-{budget}", [{"role": "user", "content": "我的预算是多少"}])
        return (
            re.findall(r"\d+(?=元)", echo) == [str(budget)]
            and re.fullmatch(r"(?s)【MEMORANDUM】.*多少", echo) is not None
        )

    with ThreadPoolExecutor(STREAMS) as threads:
        return sum(threads.map(is_intact, range(1000, 1000 + STREAMS)))


def milliseconds(seconds: list[float], percentile: int) -> float:
    return 1000 * statistics.quantiles(seconds, n=100)[percentile - 1]


def main(command: str = "beiwang") -> None:
    print(f"| First byte, in ms | Direct p50 | Proxied p50 | Added p50 | Added p99 | Target | Intact of {STREAMS} |")
    print("| --- | --: | --: | --: | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as folder:
        for name, store in [("In process", "memory"), ("SQLite", f"sqlite:{folder}/memory.db")]:
            with servers(command, store) as (provider, proxy):
                (direct, proxied), intact = first_bytes(provider, proxy), intact_streams(proxy)
            added = [through - straight for straight, through in zip(direct, proxied, strict=True)]
            figures = [*(milliseconds(times, 50) for times in (direct, proxied, added)), milliseconds(added, 99)]
            target = "" if store != "memory" else "≤ 1" if milliseconds(added, 50) <= 1 else "≤ 1, missed"
            print(
                f"| {name}", *(f"{figure:.2f}" for figure in figures), target, intact, sep=" | ", end=" |\n", flush=True
            )
            if intact != STREAMS:
                sys.exit("some streams were lost or mixed")


if __name__ == "__main__":
    main(*sys.argv[1:])
