"""The durable stores under forked and killed workers. The suite for every store is in Rust."""

import itertools
import multiprocessing
import sqlite3
from contextlib import closing

import pytest

from beiwang import Memory, StoreUnavailableError
from servers import PATIENCE, eventually, redis_server

fork = multiprocessing.get_context("fork")
NOW = "2026-12-25T10:00:00+08:00"


@pytest.fixture(params=["sqlite", "redis"])
def store(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:{tmp_path / 'memory.db'}"
    else:
        with redis_server(tmp_path) as url:
            yield url


def test_four_forked_workers_lose_no_write_and_mix_no_users(store):
    # A short log keeps the records small, and so the test quick.
    memory = Memory(store=store, store_timeout=PATIENCE, log_depth=4)
    budgets = {f"u{number}": f"{1000 + number}元" for number in range(10)}

    def write(user):
        turn = memory.observe("chat", f"我的预算是{budgets[user]}", user=user, now=NOW)
        assert [fact.object for fact in turn.facts] == [budgets[user]]

    def work():
        start.wait()
        for user in itertools.islice(itertools.cycle(budgets), 2500):
            write(user)

    # The parent has a connection open when it forks, and uses it again afterwards.
    for user in budgets:
        write(user)
    start = fork.Barrier(4)
    workers = [fork.Process(target=work) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()

    assert [worker.exitcode for worker in workers] == [0] * 4
    for user, budget in budgets.items():
        turn = memory.observe("chat", "你好", user=user, now=NOW)
        assert (turn.number, [(fact.object, fact.count) for fact in turn.facts]) == (1002, [(budget, 1001)])


def test_forked_workers_lose_no_note_and_index_each(store):
    memory = Memory(store=store, store_timeout=PATIENCE)
    sentences = [f"阳台上第{number}盆多肉的叶子发黄了" for number in range(240)]

    def work(share):
        start.wait()
        for sentence in sentences[share::4]:
            memory.observe(f"chat-{share}", sentence, user="u", now=NOW)

    assert not memory.notes(user="u", now=NOW)
    start = fork.Barrier(4)
    workers = [fork.Process(target=work, args=(share,)) for share in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()

    assert sorted(note.text for note in memory.notes(user="u", now=NOW)) == sorted(sentences)
    assert any("第7盆" in found.text for found in memory.search(None, "第7盆多肉", user="u", now=NOW))


def test_a_worker_goes_on_after_its_parent_closes_the_store(store):
    held = [Memory(store=store, store_timeout=PATIENCE)]
    held[0].observe("chat", "我对花生过敏", now=NOW)
    has_written, is_closed = fork.Event(), fork.Event()

    def work():
        held[0].observe("chat", "我对花生过敏", now=NOW)
        has_written.set()
        is_closed.wait(PATIENCE)
        held[0].observe("chat", "我对花生过敏", now=NOW)

    worker = fork.Process(target=work)
    worker.start()
    assert has_written.wait(PATIENCE)
    held.clear()
    is_closed.set()
    worker.join()
    assert Memory(store=store).facts("chat", now=NOW)[0].count == 3


def test_a_killed_sqlite_writer_loses_no_write_that_returned(tmp_path):
    path = tmp_path / "memory.db"
    returned = fork.RawValue("i", 0)

    # The writer alone has the file open, so each kill leaves a log for the next process to recover.
    def work():
        memory = Memory(store=f"sqlite:{path}", store_timeout=PATIENCE)
        while True:
            returned.value = memory.observe("chat", "我对花生过敏", user="u", now=NOW).number

    for writes in [1, 7, 30, 100, 300]:
        goal = returned.value + writes
        writer = fork.Process(target=work, daemon=True)
        writer.start()
        eventually(lambda goal=goal: returned.value >= goal)
        writer.kill()
        writer.join()
        assert (tmp_path / "memory.db-wal").stat().st_size > 0
        # The write in hand may have been made too.
        assert Memory(store=f"sqlite:{path}").facts(user="u", now=NOW)[0].count - returned.value in (0, 1)

    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_password_reaches_no_log(tmp_path, caplog):
    with redis_server(tmp_path) as url:
        memory = Memory(store=url.replace("//", "//nobody:hunter2@"))
        turn = memory.prepare("chat", [{"role": "user", "content": "用英文回答"}])
        with pytest.raises(StoreUnavailableError) as raised:
            memory.forget_user("u")
    assert "login was refused" in caplog.text
    assert "hunter2" not in f"{caplog.text} {raised.value!r} {turn.to_dict()} {memory.settings()}"
