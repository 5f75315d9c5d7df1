"""A call that waits for its store lets other threads and tasks run, and its warnings reach `logging`."""

import asyncio
import logging
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

import beiwang

MESSAGES = [{"role": "user", "content": "我的预算是5000元"}]
LOCK = (
    "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('BEGIN IMMEDIATE'); print(); sys.stdin.read()"
)


@contextmanager
def locked(path):
    """Another process holds the database's write lock until the function given is called."""
    command = [sys.executable, "-u", "-c", LOCK, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        yield holder.stdin.close


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.db"


@pytest.mark.parametrize(
    "write",
    [
        lambda memory: memory.observe("chat", MESSAGES[0]["content"]),
        lambda memory: memory.prepare("chat", MESSAGES),
        lambda memory: memory.remember("chat", MESSAGES[0]["content"]),
    ],
)
def test_the_gil_is_released(path, write):
    memory = beiwang.Memory(store=f"sqlite:{path}", store_timeout=30)
    with locked(path) as unlock:
        threading.Timer(0.1, unlock).start()
        write(memory)
    assert memory.facts("chat")


def test_the_event_loop_runs(path):
    memory = beiwang.Memory(store=f"sqlite:{path}", store_timeout=30)

    async def main(unlock):
        asyncio.get_running_loop().call_later(0.1, unlock)
        return await memory.aprepare("chat", MESSAGES)

    with locked(path) as unlock:
        assert asyncio.run(main(unlock)).status == "new"


def test_a_store_that_is_down_is_logged_without_the_message(path, caplog):
    memory = beiwang.Memory(store=f"sqlite:{path}", store_timeout=0.05)
    with locked(path), caplog.at_level(logging.DEBUG, "beiwang"):
        assert memory.prepare("chat", MESSAGES).status == "degraded"
        with pytest.raises(beiwang.StoreUnavailableError):
            memory.remember("chat", MESSAGES[0]["content"])
    assert ("beiwang", logging.WARNING) in [(record.name, record.levelno) for record in caplog.records]
    assert "without its stored memory" in caplog.text
    assert "预算" not in caplog.text


def test_settings_do_not_give_the_stores_url(path):
    assert beiwang.Memory(store=f"sqlite:{path}").settings()["store"] == "sqlite:…"
