"""Time and memory at the size limit and at a tenth of it, on input that invites a quadratic reader.

`scaling.py NAME BYTES` measures one, in a fresh process under a memory cap, and prints it as JSON.
"""

from __future__ import annotations

import json
import resource
import sys
import time
from pathlib import Path

LIMIT = 1 << 20
MEMORY_CAP = 2 << 30
# Each is a start and a piece that is repeated.
SHAPES = {
    "不不不…": ("", "不"),
    "digits": ("", "7"),
    "spaced digits": ("", "138 "),
    "Chinese numerals": ("", "三千五百"),
    "letters": ("", "a"),
    "spaces": ("不要", " "),
    "unclosed quotes": ("", "“他说《"),
    "unclosed brackets": ("", "[【(#"),
    "e-mail pieces": ("", "a.b@"),
    "passwords": ("", "密码是"),
    "addresses": ("", "中山路1号"),
    "a list with no punctuation": ("我要买", "苹果香蕉和橘子"),
    "a list with 、": ("我要买", "苹果、"),
    "modifiers": ("帮我找一家", "便宜的"),
    "demands": ("帮我找一家酒店，", "有早餐，"),
    "bare demands": ("帮我找一家酒店，", "早餐，"),
    "facts": ("", "我对花生过敏，"),
    "attributes": ("", "预算不是五百，"),
    "symptoms": ("没有", "发烧咳嗽"),
    "topics": ("", "我是高中生想学牛顿力学，"),
    "questions": ("", "是不是还是怎么"),
    "instructions": ("", "以后不要用英文回答"),
    "lead-ins": ("", "请你以后，"),
    "forget requests": ("", "忘掉我的预算，"),
    "refused forget requests": ("", "除了名字都忘掉，"),
    "times": ("", "明天下午三点到"),
    "names": ("", "张三和王老师、"),
    "organisations": ("", "北京大学"),
    "particles": ("", "的话啊吧"),
    "lines": ("", "好\n"),
}


def message(name: str, size: int) -> str:
    start, piece = SHAPES[name]
    return start + piece * ((size - len(start.encode())) // len(piece.encode()))


def peak_mebibytes() -> float:
    """Not `ru_maxrss`, which starts at the peak of the process that forked this one."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].removesuffix("kB")) / 1024


def measure(name: str, size: int) -> dict[str, float]:
    import beiwang

    memory, text = beiwang.Memory(), message(name, size)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    seconds = []
    for session in "abc":
        started = time.process_time()
        memory.observe(session, text).to_dict()
        seconds.append(time.process_time() - started)
    return {"seconds": min(seconds), "mebibytes": peak_mebibytes()}


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], int(sys.argv[2]))))
