"""What a long history costs a turn, on SQLite and on Redis. `history.py [CORPUS]` prints the table by itself."""

from __future__ import annotations

import multiprocessing
import random
import shutil
import socket
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import LINES_A_SESSION, read_corpus, redis_server

import beiwang

SHORT, LONG = 100, 10_000
# Each short history takes few turns, so that it stays short.
SHORT_USERS, TURNS_A_USER = 16, 32
FRESH_PROCESSES = 9
WORKERS, TURNS_A_WORKER = 8, 150
SPAWN = multiprocessing.get_context("spawn")


@dataclass
class Cost:
    micros: float
    written: float
    first_micros: float


def sentences(messages: list[str], seed: int) -> Iterator[str]:
    """The messages, each with a number of its own, since a sentence that is said again is kept once."""
    chance = random.Random(seed)
    while True:
        yield f"{chance.choice(messages).rstrip('。！？!?')}，第{chance.randrange(10_000)}批"


def _fill(memory: beiwang.Memory, user: str, count: int, texts: Iterator[str]) -> None:
    while (missing := count - len(memory.notes(user=user))) > 0:
        for _ in range(missing):
            memory.remember(None, next(texts), user=user)


def _turn(memory: beiwang.Memory, session: str, text: str, user: str) -> float:
    started = time.perf_counter_ns()
    _ = memory.observe(session, text, user=user).injected
    return (time.perf_counter_ns() - started) / 1e3


def _first_turn(store: str, user: str, text: str) -> float:
    """Another user's turn comes first, for the start-up: the connection, and the pages of the dictionary."""
    memory = beiwang.Memory(store=store)
    _turn(memory, "start", text, "someone-else")
    return _turn(memory, "fresh", text, user)


def _in_fresh_process(store: str, user: str, text: str) -> float:
    with SPAWN.Pool(1) as pool:
        return pool.apply(_first_turn, (store, user, text))


def _file_bytes() -> int:
    return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])


def _redis_bytes(url: str) -> int:
    """The size of the append-only file, which takes each command that changed something."""
    with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as link:
        link.sendall(b"INFO persistence\r\nQUIT\r\n")
        return int(link.makefile().read().split("aof_current_size:")[1].split()[0])


def _costs(store: str, messages: list[str], written: Callable[[], int]) -> tuple[Cost, Cost]:
    """The short and the long history take turns, on the same messages."""
    memory, texts, chance = beiwang.Memory(store=store), sentences(messages, 1), random.Random(2)
    _fill(memory, "long", LONG, texts)
    times: dict[bool, list[float]] = {False: [], True: []}
    sizes = {False: 0, True: 0}
    for number in range(SHORT_USERS):
        _fill(memory, f"short-{number}", SHORT, texts)
        said = chance.choices(messages, k=TURNS_A_USER)
        for is_long, user in ((False, f"short-{number}"), (True, "long")):
            before = written()
            for at, text in enumerate(said):
                times[is_long].append(_turn(memory, f"{number}-{at // LINES_A_SESSION}", text, user))
            sizes[is_long] += written() - before
    openings = list(enumerate(chance.choices(messages, k=FRESH_PROCESSES)))

    def cost(is_long: bool) -> Cost:
        firsts = [_in_fresh_process(store, "long" if is_long else f"short-{at}", text) for at, text in openings]
        return Cost(statistics.fmean(times[is_long]), sizes[is_long] / len(times[is_long]), statistics.median(firsts))

    return cost(False), cost(True)


def _work(store: str, worker: int, texts: list[str], start: float) -> int:
    memory = beiwang.Memory(store=store)
    time.sleep(max(0.0, start - time.time()))
    turns = (memory.prepare(f"worker-{worker}", [{"role": "user", "content": text}], user="long") for text in texts)
    return sum(turn.status == "degraded" for turn in turns)


def _degraded_share(store: str, messages: list[str]) -> float:
    chance, start = random.Random(3), time.time() + 5
    jobs = [(store, worker, chance.choices(messages, k=TURNS_A_WORKER), start) for worker in range(WORKERS)]
    with SPAWN.Pool(WORKERS) as pool:
        return sum(pool.starmap(_work, jobs, chunksize=1)) / (WORKERS * TURNS_A_WORKER)


def _fts5_micros(path: str, stored: list[str], messages: list[str]) -> float:
    """A plain query and an insert over the same sentences. Cutting the words is not timed."""
    import rjieba

    def words(text: str) -> list[str]:
        return [word for word in rjieba.cut(text) if len(word) > 1 and word.isalnum()]

    db = sqlite3.connect(path)
    db.executescript(
        "PRAGMA journal_mode = wal; PRAGMA synchronous = NORMAL; CREATE VIRTUAL TABLE said USING fts5(words)"
    )
    with db:
        db.executemany("INSERT INTO said VALUES (?)", [(" ".join(words(text)),) for text in stored])
    each = []
    for cut in filter(None, map(words, random.Random(2).choices(messages, k=SHORT_USERS * TURNS_A_USER))):
        started = time.perf_counter_ns()
        query = " OR ".join(f'"{word}"' for word in cut)
        db.execute("SELECT words FROM said WHERE said MATCH ? ORDER BY rank LIMIT 5", (query,)).fetchall()
        with db:
            db.execute("INSERT INTO said VALUES (?)", (" ".join(cut),))
        each.append((time.perf_counter_ns() - started) / 1e3)
    db.close()
    return statistics.fmean(each)


def _pair(name: str, ours: float, theirs: float, unit: str, target: str) -> tuple[str, ...]:
    return name, f"{ours:,.0f} and {theirs:,.0f} {unit}", f"{ours / theirs:.2f}×", target


def _rows(name: str, store: str, costs: tuple[Cost, Cost], messages: list[str]) -> list[tuple[str, ...]]:
    short, long = costs
    return [
        _pair(f"{name}: a turn with {LONG:,} memories, to one with {SHORT}", long.micros, short.micros, "µs", "≤ 5×"),
        _pair(f"{name}: the same, first in a fresh process", long.first_micros, short.first_micros, "µs", "≤ 5×"),
        _pair(f"{name}: what they write", long.written, short.written, "bytes", "≤ 2×"),
        (
            f"{name}: degraded turns, {WORKERS} workers on that user",
            "",
            f"{_degraded_share(store, messages):.1%}",
            "< 1%",
        ),
    ]


def rows(messages: list[str]) -> list[tuple[str, ...]]:
    with tempfile.TemporaryDirectory() as folder:
        store = f"sqlite:{folder}/history.db"
        costs = _costs(store, messages, _file_bytes)
        stored = [note.text for note in beiwang.Memory(store=store).notes(user="long")]
        plain = _fts5_micros(f"{folder}/fts5.db", stored, messages)
        table = _rows("SQLite", store, costs, messages)
        table.append(_pair("SQLite: that turn, to an FTS5 query and insert", costs[1].micros, plain, "µs", "≤ 0.5×"))
        if shutil.which("redis-server"):
            logged = ("--appendonly", "yes", "--appendfsync", "no", "--auto-aof-rewrite-percentage", "0")
            with redis_server(folder, *logged) as url:
                table += _rows("Redis", url, _costs(url, messages, lambda: _redis_bytes(url)), messages)
    return table


if __name__ == "__main__":
    for row in rows(read_corpus(*sys.argv[1:])):
        print(*row, sep=" | ")
