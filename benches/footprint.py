"""The measures that need a fresh process. `footprint.py NAME` prints one as JSON."""

from __future__ import annotations

import json
import sys
import time
import uuid
from collections.abc import Callable

import psutil

SESSIONS = 100_000
MESSAGES = ("我的预算是{}元", "我对花生过敏", "我住在杭州")


def _resident() -> int:
    return psutil.Process().memory_info().rss


def start() -> dict[str, float]:
    """From before the import to the first memorandum."""
    before, started = _resident(), time.perf_counter()
    import beiwang

    memory = beiwang.Memory()
    assert memory.observe("first", "以后不要生成代码").injected
    return {"seconds": time.perf_counter() - started, "mebibytes": (_resident() - before) / 2**20}


def _bytes_a_session(keep: Callable[[str, list[str]], None]) -> float:
    before = _resident()
    for number in range(SESSIONS):
        keep(str(uuid.uuid4()), [message.format(1000 + number % 9000) for message in MESSAGES])
    return (_resident() - before) / SESSIONS


def sessions() -> float:
    import beiwang

    memory = beiwang.Memory()

    def keep(session: str, messages: list[str]) -> None:
        numbers = [len(memory.observe(session, message).facts) for message in messages]
        assert numbers[-1] == len(MESSAGES)

    keep("first", [message.format(1000) for message in MESSAGES])
    return _bytes_a_session(keep)


if __name__ == "__main__":
    print(json.dumps({"start": start, "sessions": sessions}[sys.argv[1]]()))
