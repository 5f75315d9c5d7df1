import copy
import json
import os
import pickle
import subprocess
import sys
from datetime import datetime, timedelta, timezone

import pytest

import beiwang
from beiwang import analyze, analyze_batch

NOW = "2026-12-25T10:00:00+08:00"


def test_results_are_typed():
    analysis = analyze("我的预算是5000元，明天下午三点去看房", now=NOW)
    money, time = analysis.entities
    assert (money.kind, money.min, money.currency, money.start) == ("money", 5000, "CNY", None)
    assert (time.start, time.currency) == (datetime(2026, 12, 26, 15), None)
    assert analysis.facts[0].attribute == "预算"
    assert analysis.facts[0].values == [money]
    assert repr(money) == "Entity(kind='money', text='5000元', min=5000, max=5000, currency='CNY')"


def test_spans_slice_a_str():
    text = "😀𠮷 电话13812345678，预算５０００元"
    analysis = analyze(text)
    assert text[slice(*analysis.pii[0].span)] == "13812345678"
    start, end = analysis.entities[-1].span
    assert text[start:end] == "５０００元"


def test_to_dict_is_plain_json_and_the_callers_own():
    analysis = analyze("以后用英文回答，我对花生过敏", now=NOW)
    plain = analysis.to_dict()
    assert plain == json.loads(json.dumps(plain))
    assert analysis.facts[0].to_dict() == plain["facts"][0]
    analysis.facts[0].to_dict()["span"].clear()
    assert analysis.facts[0].to_dict() == plain["facts"][0]


def test_results_copy_and_compare_by_value():
    analysis = analyze("我对花生过敏")
    assert pickle.loads(pickle.dumps(analysis)) == copy.deepcopy(analysis) == analysis != analyze("我对芒果过敏")
    assert pickle.loads(pickle.dumps(analysis)).facts[0].span == analysis.facts[0].span
    assert len({analysis.facts[0], analyze("我对花生过敏").facts[0]}) == 1


@pytest.mark.parametrize(
    ("now", "tomorrow"),
    [
        # 20:00 in UTC is already the next day in the default zone.
        (datetime(2026, 12, 25, 20, tzinfo=timezone.utc), 27),
        ("2026-12-25T20:00:00Z", 27),
        (datetime(2026, 12, 25, 20, tzinfo=timezone(timedelta(hours=-5))), 26),
        (datetime(2026, 12, 25, 20, 0, 0, 5), 26),
    ],
)
def test_now_says_which_day_tomorrow_is(now, tomorrow):
    assert analyze("明天", now=now).entities[0].start == datetime(2026, 12, tomorrow)


def test_a_batch_keeps_its_order():
    texts = [f"我的预算是{n}元" for n in range(1, 500)]
    assert analyze_batch(texts, now=NOW) == [analyze(text, now=NOW) for text in texts]
    assert analyze_batch([]) == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork here")
def test_a_batch_runs_after_a_fork():
    program = (
        "import os, beiwang\n"
        "beiwang.analyze_batch(['你好'] * 500)\n"
        "if os.fork() == 0: os._exit(len(beiwang.analyze_batch(['你好'] * 500)) != 500)\n"
        "assert os.wait()[1] == 0"
    )
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


def test_a_notebook_gets_highlights_without_markup_or_identifiers():
    html = analyze("<script>f()</script> 电话13812345678，预算5000元")._repr_html_()
    assert "5000元</mark>" in html
    assert "<script" not in html
    assert "13812345678" not in html


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: analyze("13812345678\ud83d"), beiwang.InputError, "lone surrogate"),
        (lambda: analyze_batch(["好", "13812345678\ud83d"]), beiwang.InputError, "lone surrogate"),
        (lambda: analyze("好", now="13812345678"), beiwang.InputError, "not a time"),
        (lambda: analyze("13812345678" * 100_000), beiwang.TooLargeError, "1 MiB"),
    ],
)
def test_bad_input_is_a_value_error_that_does_not_quote_it(call, kind, message):
    with pytest.raises(kind, match=message) as caught:
        call()
    assert isinstance(caught.value, ValueError)
    assert "13812345678" not in repr(caught.value)
    assert caught.value.__context__ is None
    assert pickle.loads(pickle.dumps(caught.value)).code == kind.code


@pytest.mark.parametrize("call", [lambda: analyze(b"x"), lambda: analyze_batch("你好"), lambda: analyze("好", now=1)])
def test_a_wrong_type_is_a_type_error(call):
    with pytest.raises(TypeError):
        call()


def test_the_command_comes_with_the_package():
    command = [sys.executable, "-m", "beiwang"]
    assert subprocess.check_output([*command, "--version"], text=True) == f"beiwang {beiwang.__version__}\n"
    assert subprocess.run([*command, "no-such-command"], capture_output=True).returncode == 2
