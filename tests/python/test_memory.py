"""Each call crosses into Python with its arguments and its types. The Rust tests hold the behaviour."""

import asyncio
import copy
import inspect
import pickle
import uuid
from datetime import datetime, timedelta
from types import MappingProxyType, SimpleNamespace
from typing import get_type_hints, is_typeddict

import pytest

import beiwang
from beiwang import Memory
from beiwang._settings import Settings

NOW = datetime(2026, 12, 25, 10)


@pytest.fixture
def memory():
    return Memory()


def user(content):
    return {"role": "user", "content": content}


def texts(items):
    return [item.text for item in items]


def test_a_turn_has_an_attribute_for_each_json_field(memory):
    memory.observe("chat", "以后用英文回答。我是高中生，我的预算是5000元")
    turn = memory.observe("chat", "这个预算够用吗")
    assert (turn.session, turn.status, turn.number) == ("chat", "continued", 2)
    assert "用户的预算是5000元" in texts(turn.recalled)
    assert turn.instructions[0].value == "英文"

    def plain(value):
        return [*map(plain, value)] if isinstance(value, list) else getattr(value, "to_dict", lambda: value)()

    assert {name: plain(getattr(turn, name)) for name in turn.to_dict()} == turn.to_dict()
    assert pickle.loads(pickle.dumps(turn)) == turn
    assert repr(turn).startswith("Turn(session='chat', number=2, status='continued', injected='【MEMORANDUM】")


def test_no_session_mints_one(memory):
    session = memory.observe(None, "我的预算是5000元").session
    assert uuid.UUID(session).version == 4
    assert texts(memory.facts(session)) == ["用户的预算是5000元"]


def test_the_address_keeps_memories_apart(memory):
    memory.observe("chat", "我的预算是5000元", user="a", namespace="shop")
    assert memory.facts("chat", user="a", namespace="shop")
    assert not memory.facts("chat", user="a")
    assert not memory.facts("chat", user="b", namespace="shop")


def test_options_reach_the_engine(memory):
    turn = memory.observe("chat", "帮我预约明天的洗牙", id="m1", pin=["不提供诊断结论"], now=NOW)
    assert turn.facts[0].values[0].start == datetime(2026, 12, 26)
    assert turn.instructions[0].role == "pin"
    assert memory.observe("chat", "帮我预约明天的洗牙", id="m1", now=NOW).number == 1
    assert memory.facts("chat", now=NOW + timedelta(minutes=14))
    assert not memory.facts("chat", now=NOW + timedelta(minutes=16))


def test_preview_changes_nothing(memory):
    assert [event.kind for event in memory.preview("chat", "我的预算是5000元").events] == ["learned"]
    assert memory.facts("chat") == []


def test_writing_and_forgetting(memory):
    allergy, budget = memory.remember("chat", "我对花生过敏，预算是5000元")
    assert (allergy.role, allergy.sensitive) == ("api", "health")
    assert memory.instruct("chat", "不要生成代码") == memory.instructions("chat")
    assert budget.id in [fact.id for fact in memory.recall("chat", "我的预算是多少")]
    assert memory.forget("chat", id=budget.id) == 1
    assert memory.forget("chat", "花生") == 1
    assert memory.forget("chat", scope="instructions") == 1
    assert memory.facts("chat") == memory.instructions("chat") == []


@pytest.mark.parametrize("what", [{}, {"target": "预算", "scope": "all"}, {"scope": "everything"}])
def test_an_unclear_forget_erases_nothing(memory, what):
    memory.remember("chat", "我的预算是5000元")
    with pytest.raises(beiwang.InputError, match="`scope`"):
        memory.forget("chat", **what)
    assert memory.facts("chat")


def test_export_restore_and_forget_user(memory):
    memory.remember(None, "我对花生过敏", user="a")
    memory.restore(None, memory.export(user="a"), user="b")
    memory.forget_user("a")
    assert memory.facts(user="a") == []
    assert [fact.object for fact in memory.facts(user="b")] == ["花生"]


@pytest.mark.parametrize(("decide", "kept"), [(Memory.approve, 1), (Memory.reject, 0)])
def test_review(memory, decide, kept):
    memory.observe("visit", "已确认您患有急性咽炎。", user="a", role="assistant")
    [fact] = memory.pending()
    assert decide(memory, fact.session, fact.id, user=fact.user, namespace=fact.namespace) is True
    assert decide(memory, fact.session, fact.id, user=fact.user) is False
    assert len(memory.facts("visit", user="a")) == kept


@pytest.mark.parametrize("send", [Memory.observe, lambda memory, session, text: memory.prepare(session, [user(text)])])
def test_a_strict_conflict_carries_both_sides(send):
    memory = Memory(arbitration="strict")
    memory.instruct("chat", "用中文回答")
    assert memory.preview("chat", "以后用英文回答").conflict.group == "language"
    with pytest.raises(beiwang.ConflictError, match="语言约束冲突：中文 vs 英文") as caught:
        send(memory, "chat", "以后用英文回答")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.conflict.old.value, error.conflict.new.value, error.turn.session) == ("中文", "英文", "chat")
    assert memory.resolve("chat", "new") is True
    assert memory.instructions("chat")[0].value == "英文"


def test_prepare_shares_what_it_does_not_edit(memory):
    history = [user("以后不要生成代码"), {"role": "assistant", "content": "好的。", 7: object}, user("什么是递归？")]
    before = copy.deepcopy(history)
    turn = memory.prepare("chat", history)
    assert history == before
    assert turn.messages[0] is history[0]
    assert turn.messages[1] is history[1]
    assert turn.messages[2] == user(f"{turn.injected}\n什么是递归？")
    assert turn.to_dict()["messages"] == turn.request
    assert pickle.loads(pickle.dumps(turn)) == turn


def test_an_unchanged_request_is_still_a_new_list_or_dict(memory):
    for request in ([user("你好")], {"model": "m", "messages": [user("你好")]}):
        turn = memory.prepare(None, request)
        assert turn.request == request
        assert turn.request is not request
    assert memory.prepare(None, (user("你好"),)).messages == [user("你好")]


@pytest.mark.parametrize("wrap", [MappingProxyType, lambda fields: SimpleNamespace(**fields)])
def test_messages_need_not_be_dicts(memory, wrap):
    turn = memory.prepare("chat", (wrap(user("以后不要生成代码")), wrap({**user("讲个笑话"), "name": "a"})))
    assert turn.messages[1] == {**user("【MEMORANDUM】\n1. 不生成代码\n[当前问题]\n讲个笑话"), "name": "a"}


def test_times_date_the_history(memory):
    history = [user("帮我预约明天的洗牙"), {"role": "assistant", "content": "好"}, user("要带什么")]
    turn = memory.prepare("chat", history, ids=["a", None, "c"], times=[NOW - timedelta(days=1), None, None], now=NOW)
    assert turn.facts[0].values[0].start == datetime(2026, 12, 25)


def test_the_callers_counter_trims_and_its_failure_is_raised():
    memory = Memory(budget={"context_limit": 4000})
    history = [user("你好"), {"role": "assistant", "content": "好"}] * 10 + [user("再见")]
    assert memory.prepare("a", history).trimmed == 0
    assert memory.prepare("b", history, count_tokens=lambda text: 100 * len(text)).trimmed > 0
    with pytest.raises(ZeroDivisionError):
        memory.prepare("c", history, count_tokens=lambda text: 1 // 0)
    with pytest.raises(beiwang.ContextOverflowError):
        memory.prepare("d", history, count_tokens=lambda text: 10_000)


def test_inject_needs_no_memory():
    sent = beiwang.inject([user("什么是递归？")], ["请不要生成代码"])
    assert sent == [user("【MEMORANDUM】\n1. 不生成代码\n[当前问题]\n什么是递归？")]


def test_bad_requests_are_refused_and_store_nothing(memory):
    looped = [user("我的预算是5000元")]
    looped.append(looped)
    with pytest.raises(beiwang.TooLargeError, match="nested"):
        memory.prepare("chat", looped)
    with pytest.raises(beiwang.InputError, match="list of messages"):
        memory.prepare("chat", "我的预算是5000元")
    for call in (
        lambda: memory.prepare("chat", [user("我的预算是5000元\ud83d")]),
        lambda: memory.prepare("chat", [user("\ud83d"), user("我的预算是5000元")]),
        lambda: memory.observe("chat", "我的预算是5000元", user="\ud83d"),
        lambda: memory.remember("chat", "我的预算是5000元\ud83d"),
    ):
        with pytest.raises(beiwang.InputError, match="lone surrogate"):
            call()
    with pytest.raises(TypeError):
        memory.observe("chat", "我的预算是5000元", pin="不生成代码")
    assert memory.facts("chat") == []


def test_keywords_outrank_the_file_key_by_key(tmp_path):
    config = tmp_path / "设置.toml"
    config.write_bytes('\ufeffarbitration = "strict"\r\n[budget]\r\ncontext_limit = 8000\r\n'.encode())
    settings = Memory(config, budget={"answer_tokens": 10}, pin=("不生成代码",), arbitration=None).settings()
    assert (settings["arbitration"], settings["pin"]) == ("strict", ["不生成代码"])
    assert (settings["budget"]["context_limit"], settings["budget"]["answer_tokens"]) == (8000, 10)


@pytest.mark.parametrize(
    ("settings", "kind", "message"),
    [
        ({"arbitation": "strict"}, beiwang.SettingsError, "unknown field `arbitation`"),
        ({"max_facts": "many"}, beiwang.SettingsError, "^max_facts: "),
        ({"rollout": {"percent": 5}}, beiwang.SettingsError, "missing field `mode`"),
        ({"decay": 2}, beiwang.SettingsError, "^decay: "),
        ({"config": "absent.toml"}, beiwang.SettingsError, "absent.toml"),
        ({"packs": ["absent.toml"]}, beiwang.PackError, "absent.toml"),
    ],
)
def test_bad_settings_name_their_cause(settings, kind, message):
    with pytest.raises(kind, match=message):
        Memory(**settings)


def test_the_typed_keywords_are_the_settings():
    def keys(table):
        return {name: keys(value) if isinstance(value, dict) else None for name, value in table.items()}

    def typed_keys(kind):
        return {name: typed_keys(hint) if is_typeddict(hint) else None for name, hint in get_type_hints(kind).items()}

    assert typed_keys(Settings) == keys(Memory().settings())


def test_resume_shows_an_embedder_no_identifier():
    seen = []

    def embed(texts):
        seen.extend(texts)
        return [("电脑" in text or "本子" in text, 0.1) for text in texts]

    memory = Memory(embedder=embed)
    assert memory.resume("phone", "你好", user="u").source is None
    memory.observe("phone", "我想买一台笔记本电脑", user="u")
    resumed = memory.resume("desktop", "那台本子选好了吗？电话13812345678", user="u")
    assert (resumed.source, resumed.candidates[0].similarity) == ("phone", pytest.approx(1))
    assert seen == ["那台本子选好了吗？电话[电话]", resumed.candidates[0].text]


@pytest.mark.parametrize(
    ("vectors", "message"), [([[1]], "1 vectors for 2"), ([1, 0], "flat sequence"), ([[1], [float("nan")]], "finite")]
)
def test_a_faulty_embedder_is_named(vectors, message):
    memory = Memory(embedder=lambda texts: vectors)
    memory.observe("phone", "我想买一台笔记本电脑", user="u")
    with pytest.raises(beiwang.InputError, match=message):
        memory.resume("desktop", "继续", user="u")


def test_lint(memory):
    memorandum = "1. 请用中文回答"
    [finding] = beiwang.lint(memorandum=memorandum)
    assert (finding.problem, memorandum[slice(*finding.span)]) == ("weak_word", "请")
    memory.instruct("chat", "用英文回答")
    assert [finding.problem for finding in memory.lint("chat", system="用中文回答")] == ["contradiction"]
    assert [finding.problem for finding in memory.lint(system="用中文回答")] == ["changeable_rule"]


def test_metrics_count_by_arm():
    memory = Memory(rollout={"mode": "allow_list", "allow": ["staff"]})
    assert memory.observe("chat", "我的电话是13812345678", user="staff").arm == "on"
    assert memory.observe("chat", "你好", user="guest").arm == "off"
    metrics = memory.metrics()
    assert (metrics.on.pii["phone"], metrics.on.latency.count, metrics.shadow.turns) == (1, 1, 0)
    assert {name for name in metrics.on.to_dict() if not hasattr(metrics.on, name)} == set()
    assert 'beiwang_turns_total{arm="on"} 1' in metrics.to_prometheus()


def test_turns_are_logged_once_debug_is_on(memory, caplog):
    memory.observe("chat", "我的预算是5000元")
    assert caplog.records == []
    with caplog.at_level("DEBUG", "beiwang"):
        memory.observe("chat", "我的预算是6000元")
    assert [(record.name, record.levelname) for record in caplog.records] == [("beiwang", "DEBUG")]
    assert "预算" not in caplog.text


def test_async_twins(memory):
    async def converse(n):
        await memory.aobserve("chat", f"我的预算是{n}元", user=f"u{n}")
        await memory.areload() if n == 1 else await asyncio.sleep(0)
        return texts((await memory.aprepare("chat", [user("预算多少")], user=f"u{n}")).recalled)

    async def main():
        return await asyncio.gather(*map(converse, range(1, 4)))

    assert asyncio.run(main()) == [[f"用户的预算是{n}元"] for n in range(1, 4)]
    assert inspect.signature(Memory.aprepare) == inspect.signature(Memory.prepare)
