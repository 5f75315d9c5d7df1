"""Times beiwang and its peers from Python."""

from __future__ import annotations

import logging
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count, cycle, islice
from pathlib import Path

import beiwang

SAMPLE = Path(__file__).with_name("sample.txt")
LINES_A_SESSION = 8
ROUNDS = 21
MESSAGES_A_ROUND = 10_000
# The slow peers and the stores read the same messages, but fewer times.
MESSAGES_IF_SLOW = 5_000

# Takes a session and a message.
Job = Callable[[str, str], object]
_sessions = count()


@dataclass
class Timing:
    """Microseconds a message."""

    mean: float
    p50: float
    p99: float

    @classmethod
    def of(cls, each: list[float]) -> Timing:
        return cls(statistics.fmean(each), statistics.median(each), statistics.quantiles(each, n=100)[-1])


def read_corpus(path: str | Path = SAMPLE) -> list[str]:
    return [line.strip() for line in Path(path).read_text("utf-8-sig").split("\n") if line.strip()]


def _turns(messages: list[str], number: int) -> list[tuple[str, str]]:
    """That many messages, in sessions that have not been used."""
    prefix = next(_sessions)
    return [(f"{prefix}-{at // LINES_A_SESSION}", text) for at, text in enumerate(islice(cycle(messages), number))]


def _mean(job: Job, messages: list[str]) -> float:
    turns = _turns(messages, MESSAGES_A_ROUND)
    started = time.perf_counter()
    for session, text in turns:
        job(session, text)
    return (time.perf_counter() - started) * 1e6 / len(turns)


def one_pass(job: Job, messages: list[str]) -> Timing:
    """Times each call by itself, after one that loads whatever the job needs."""
    job("first", messages[0])
    each = []
    for session, text in _turns(messages, MESSAGES_IF_SLOW):
        started = time.perf_counter_ns()
        job(session, text)
        each.append((time.perf_counter_ns() - started) / 1e3)
    return Timing.of(each)


def side_by_side(messages: list[str]) -> dict[str, Timing]:
    """The fast jobs take turns, so that a slow spell of the machine hits them all."""
    import rjieba

    memory = beiwang.Memory()
    jobs: dict[str, Job] = {
        "rjieba": lambda _, text: rjieba.tag(text),
        "analysis": lambda _, text: memory.analyze(text),
        "turn": lambda session, text: memory.observe(session, text),
        "memorandum": lambda session, text: memory.observe(session, text, user=session).injected,
    }
    rounds = [{name: _mean(job, messages) for name, job in jobs.items()} for _ in range(ROUNDS)]
    timings = {name: one_pass(job, messages) for name, job in jobs.items()}
    for name, timing in timings.items():
        timing.mean = statistics.median(means[name] for means in rounds)
    return timings


def slow_peers() -> dict[str, Job]:
    """jieba.posseg, and the others where they are installed."""
    import jieba.posseg

    # jieba logs its loading, and JioNLP a traceback for each time that it cannot read.
    logging.disable(logging.ERROR)
    peers: dict[str, Job] = {"jieba.posseg": lambda _, text: jieba.posseg.lcut(text)}
    with suppress(ImportError):
        import jionlp

        peers["JioNLP extract_time"] = lambda _, text: jionlp.ner.extract_time(text)
    with suppress(ImportError):
        import zh_core_web_sm

        pipeline = zh_core_web_sm.load()
        peers["spaCy zh_core_web_sm"] = lambda _, text: pipeline(text)
    return peers


def prepare_by_turn(messages: list[str], turns: tuple[int, ...]) -> dict[int, float]:
    """The median microseconds of `prepare` at each of `turns`, over conversations that resend their history."""
    memory, texts = beiwang.Memory(), cycle(messages)
    taken: dict[int, list[float]] = {turn: [] for turn in turns}
    for session in range(200):
        history = []
        for turn in range(1, max(turns) + 1):
            history.append({"role": "user", "content": next(texts)})
            started = time.perf_counter_ns()
            memory.prepare(f"chat-{session}", history)
            if turn in taken:
                taken[turn].append((time.perf_counter_ns() - started) / 1e3)
            history.append({"role": "assistant", "content": f"好的，关于第{turn}个问题，我整理了几点建议，供您参考。"})
        # Or else a corpus whose length divides the conversation's would give each the same turns.
        next(texts)
    return {turn: statistics.median(each) for turn, each in taken.items()}


@contextmanager
def redis_server(folder: str, *options: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", folder]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            if not any("Ready to accept connections" in line for line in server.stdout or ()):
                raise RuntimeError("redis-server did not start")
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.terminate()


def stores(messages: list[str]) -> dict[str, Timing]:
    """A turn on each durable store: a new file, and a server of its own if there is a `redis-server`."""
    with tempfile.TemporaryDirectory() as folder:
        timings = {"SQLite": one_pass(beiwang.Memory(store=f"sqlite:{folder}/bench.db").observe, messages)}
        if shutil.which("redis-server"):
            with redis_server(folder) as url:
                timings["Redis"] = one_pass(beiwang.Memory(store=url).observe, messages)
    return timings
