"""What a long history costs a turn, on each store. `history.py [CORPUS]` prints the table by itself."""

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

from timing import LINES_A_SESSION, Timing, read_corpus, redis_server

import beiwang

SHORT, LONG = 100, 10_000
# Each short history takes few turns, so that it stays short.
SHORT_USERS, TURNS_A_USER = 16, 32
FRESH_PROCESSES = 9
SEARCHES, FOUND = 2000, 5
WORKERS, TURNS_A_WORKER = 8, 150
SPAWN = multiprocessing.get_context("spawn")


@dataclass
class Cost:
    turn: Timing
    written: float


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


def _costs(store: str, messages: list[str], written: Callable[[], int] = int) -> tuple[Cost, Cost]:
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
    short, long = (Cost(Timing.of(times[is_long]), sizes[is_long] / len(times[is_long])) for is_long in (False, True))
    return short, long


def _first_micros(store: str, messages: list[str]) -> tuple[float, float]:
    """For the long history, and for the short."""
    openings = list(enumerate(random.Random(4).choices(messages, k=FRESH_PROCESSES)))
    pairs = [[_in_fresh_process(store, user, text) for user in ("long", f"short-{at}")] for at, text in openings]
    long, short = map(statistics.median, zip(*pairs, strict=True))
    return long, short


def _degrades(memory: beiwang.Memory, session: str, text: str) -> bool:
    try:
        return memory.prepare(session, [{"role": "user", "content": text}], user="long").status == "degraded"
    except beiwang.StoreUnavailableError:
        # A request to forget fails where any other turn would degrade.
        return True


def _work(store: str, worker: int, texts: list[str], start: float) -> int:
    memory = beiwang.Memory(store=store)
    time.sleep(max(0.0, start - time.time()))
    return sum(_degrades(memory, f"worker-{worker}", text) for text in texts)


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


def _turn_row(name: str, costs: tuple[Cost, Cost]) -> tuple[str, ...]:
    short, long = (cost.turn.mean for cost in costs)
    return _pair(f"{name}: a turn with {LONG:,} memories, to one with {SHORT}", long, short, "µs", "≤ 5×")


def _rows(name: str, store: str, costs: tuple[Cost, Cost], messages: list[str]) -> list[tuple[str, ...]]:
    short, long = costs
    return [
        _turn_row(name, costs),
        _pair(f"{name}: the same, first in a fresh process", *_first_micros(store, messages), "µs", "≤ 5×"),
        _pair(f"{name}: what they write", long.written, short.written, "bytes", "≤ 2×"),
        (
            f"{name}: degraded turns, {WORKERS} workers on that user",
            "",
            f"{_degraded_share(store, messages):.1%}",
            "< 1%",
        ),
    ]


def _searches(messages: list[str]) -> tuple[Timing, Timing]:
    """`search` and a bm25s query take turns, on the same sentences. Cutting the question is timed for both."""
    import bm25s
    import rjieba

    def words(text: str) -> list[str]:
        return [word for word in rjieba.cut(text) if word.isalnum()]

    memory, plain = beiwang.Memory(), bm25s.BM25()
    _fill(memory, "long", LONG, sentences(messages, 1))
    plain.index([words(note.text) for note in memory.notes(user="long")], show_progress=False)
    ours, theirs = [], []
    for question in filter(words, random.Random(5).choices(messages, k=SEARCHES)):
        started = time.perf_counter_ns()
        _ = [found.text for found in memory.search(None, question, user="long", limit=FOUND)]
        between = time.perf_counter_ns()
        plain.retrieve([words(question)], k=FOUND, show_progress=False)
        theirs.append((time.perf_counter_ns() - between) / 1e3)
        ours.append((between - started) / 1e3)
    return Timing.of(ours), Timing.of(theirs)


def measure(messages: list[str]) -> tuple[list[tuple[str, ...]], dict[str, Timing]]:
    """The ratios, and the timings behind them."""
    ours, theirs = _searches(messages)
    costs = {"In process": _costs("memory", messages)}
    table = [
        _pair(f"In process: `search` among {LONG:,}, to a bm25s query", ours.mean, theirs.mean, "µs", "< 1×"),
        _turn_row("In process", costs["In process"]),
    ]
    with tempfile.TemporaryDirectory() as folder:
        store = f"sqlite:{folder}/history.db"
        costs["SQLite"] = _costs(store, messages, _file_bytes)
        stored = [note.text for note in beiwang.Memory(store=store).notes(user="long")]
        turn, plain = costs["SQLite"][1].turn.mean, _fts5_micros(f"{folder}/fts5.db", stored, messages)
        table += _rows("SQLite", store, costs["SQLite"], messages)
        table.append(_pair("SQLite: that turn, to an FTS5 query and insert", turn, plain, "µs", "≤ 0.5×"))
        if shutil.which("redis-server"):
            logged = ("--appendonly", "yes", "--appendfsync", "no", "--auto-aof-rewrite-percentage", "0")
            with redis_server(folder, *logged) as url:
                costs["Redis"] = _costs(url, messages, lambda: _redis_bytes(url))
                table += _rows("Redis", url, costs["Redis"], messages)
    timings = {"In process: `search`": ours, "bm25s": theirs}
    for name, pair in costs.items():
        timings |= {f"{name}: a turn with {size:,}": cost.turn for size, cost in zip((SHORT, LONG), pair, strict=True)}
    return table, timings


if __name__ == "__main__":
    for row in measure(read_corpus(*sys.argv[1:]))[0]:
        print(*row, sep=" | ")
