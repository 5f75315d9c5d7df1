"""Every rule that the engine gives expands, with dateutil, to the dates that the words mean."""

import json
import subprocess
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

import pytest
from dateutil.rrule import rrulestr

from built import DEBUG

NOW = datetime(2026, 12, 25, 10)
DAY = timedelta(days=1)

# The words, whether they name a given day, and how many hours after that day's start they fall.
MEANINGS: list[tuple[str, Callable[[datetime], bool], float]] = [
    ("每天早上七点半", lambda day: True, 7.5),
    ("每天晚上十二点", lambda day: True, 24),
    ("每周五晚上十二点", lambda day: day.weekday() == 4, 24),
    ("每周日晚上两点", lambda day: day.weekday() == 6, 26),
    ("每周一三五晚上八点", lambda day: day.weekday() in (0, 2, 4), 20),
    ("工作日晚上12点半", lambda day: day.weekday() < 5, 24.5),
    ("每周末上午十点", lambda day: day.weekday() >= 5, 10),
    ("每周一零点差一刻", lambda day: day.weekday() == 0, -0.25),
    ("每两周的周六周日晚上十二点", lambda day: day.weekday() >= 5 and (day - NOW).days % 14 < 7, 24),
    ("每月5号", lambda day: day.day == 5, 0),
    ("每月31号", lambda day: day.day == 31, 0),
    ("每月15号晚上十二点", lambda day: day.day == 15, 24),
    ("每月最后一天", lambda day: (day + DAY).day == 1, 0),
    ("每月最后一天晚上十二点", lambda day: (day + DAY).day == 1, 24),
    ("每月第二个周三下午三点", lambda day: day.weekday() == 2 and 8 <= day.day <= 14, 15),
    ("每月最后一个周四", lambda day: day.weekday() == 3 and (day + 7 * DAY).month != day.month, 0),
    ("每两个月的10号", lambda day: day.day == 10 and day.month % 2 == 1, 0),
    ("每季度最后一天", lambda day: day.month % 3 == 0 and (day + DAY).day == 1, 0),
    ("每季度第一天", lambda day: day.month % 3 == 1 and day.day == 1, 0),
    ("每季度第二个月的5号", lambda day: day.month % 3 == 2 and day.day == 5, 0),
    ("每年3月8号", lambda day: (day.month, day.day) == (3, 8), 0),
    ("每年2月29日", lambda day: (day.month, day.day) == (2, 29), 0),
    ("每年最后一天", lambda day: (day.month, day.day) == (12, 31), 0),
    ("每年2月最后一天", lambda day: ((day + DAY).month, (day + DAY).day) == (3, 1), 0),
    ("每年12月31日晚上十二点", lambda day: (day.month, day.day) == (12, 31), 24),
    ("每年国庆节", lambda day: (day.month, day.day) == (10, 1), 0),
    ("每年母亲节", lambda day: day.month == 5 and day.weekday() == 6 and 8 <= day.day <= 14, 0),
]

# RFC 5545 has no rule for these, so only the next date is given.
WITHOUT_A_RULE = [
    ("每年清明节", "2027-04-05T00:00:00"),
    ("每年中秋", "2027-09-15T00:00:00"),
    ("每年农历八月十五", "2027-09-15T00:00:00"),
    ("农历每年八月十五", "2027-09-15T00:00:00"),
    ("农历每月十五", "2027-01-22T00:00:00"),
    ("每月农历十五", "2027-01-22T00:00:00"),
    ("每个月初一", "2027-01-08T00:00:00"),
    ("每逢初一", "2027-01-08T00:00:00"),
    ("每月30号晚上十二点", "2026-12-31T00:00:00"),
    ("每月第一个周五晚上十二点", "2027-01-02T00:00:00"),
]


def read(texts: Iterable[str]) -> dict[str, Any]:
    """The one entity in each text."""
    lines = "".join(json.dumps({"text": text, "now": f"{NOW.isoformat()}+08:00"}) + "\n" for text in texts)
    command = [DEBUG / "beiwang", "extract", "--jsonl"]
    output = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", check=True).stdout
    return {analysis["redacted"]: analysis["entities"] for analysis in map(json.loads, output.splitlines())}


@pytest.fixture(scope="module")
def entities() -> dict[str, Any]:
    return read(case[0] for case in [*MEANINGS, *WITHOUT_A_RULE])


@pytest.mark.parametrize(("words", "names", "hours"), MEANINGS, ids=[case[0] for case in MEANINGS])
def test_a_rule_expands_to_the_dates_that_are_meant(
    entities: dict[str, Any], words: str, names: Callable[[datetime], bool], hours: float
) -> None:
    [time] = entities[words]
    days = (NOW.replace(hour=0) + offset * DAY for offset in range(-1, 366 * 60))
    meant = (at for at in (day + timedelta(hours=hours) for day in days if names(day)) if at > NOW)
    expanded = rrulestr(time["every"], dtstart=datetime.fromisoformat(time["start"]))
    assert list(islice(expanded, 14)) == list(islice(meant, 14))


@pytest.mark.parametrize(("words", "start"), WITHOUT_A_RULE)
def test_what_no_rule_can_say_has_none(entities: dict[str, Any], words: str, start: str) -> None:
    [time] = entities[words]
    assert (time["start"], time["every"]) == (start, None)
