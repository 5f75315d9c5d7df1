"""Notes, search, history and groups."""

from datetime import datetime, timedelta, timezone

import pytest

from beiwang import InputError, Memory, analyze

MARCH = datetime(2026, 3, 2, 9, tzinfo=timezone(timedelta(hours=8)))
APRIL = MARCH + timedelta(days=40)


def test_a_sentence_is_kept_recalled_and_forgotten_by_its_id():
    memory = Memory()
    assert [note.text for note in analyze("你好。跟房东吵了一架").notes] == ["跟房东吵了一架"]
    memory.observe("a", "你好。跟房东吵了一架", user="u", now=MARCH)
    (note,) = memory.notes(user="u", now=APRIL)
    assert (note.text, note.said_at) == ("跟房东吵了一架", MARCH)
    assert memory.preview("b", "房东又来找我了怎么办？", user="u", now=APRIL).recalled_notes == [note]
    assert not memory.notes(user="other", now=APRIL)
    assert memory.forget(None, id=note.id, user="u", now=APRIL) == 1
    assert not memory.search(None, "房东", user="u", now=APRIL)


def test_a_search_is_ranked_and_limited():
    memory = Memory()
    for text in ["备用钥匙放在鞋柜第二层", "车钥匙在抽屉里", "我对花生过敏"]:
        memory.remember(None, text, user="u")
    best, second = memory.search(None, "备用钥匙在哪", user="u")
    assert "鞋柜" in best.text
    assert best.score > second.score > 0
    assert memory.search(None, "备用钥匙在哪", user="u", limit=1) == [best]
    with pytest.raises(InputError, match="limit"):
        memory.search(None, "钥匙", user="u", limit=-1)


def test_a_fact_has_a_history():
    memory = Memory()
    memory.observe("a", "我住在北京", user="u", now=MARCH)
    (fact,) = memory.observe("b", "我现在住在杭州", user="u", now=APRIL).facts
    history = memory.history(None, fact.id, user="u", now=APRIL)
    assert [(it.object, it.since, it.until) for it in history] == [("北京", MARCH, APRIL), ("杭州", APRIL, None)]
    assert fact.source == "我现在住在杭州"


def test_an_instruction_for_a_whole_user_holds_in_a_new_session():
    memory = Memory()
    memory.instruct(None, "用英文回答", user="u", now=MARCH)
    assert [it.value for it in memory.instructions(user="u", now=APRIL)] == ["英文"]
    assert "英文" in memory.observe("new", "你好", user="u", now=APRIL).injected


def test_the_members_of_a_group_stay_apart():
    memory = Memory()
    memory.observe("group", "我住在北京", speaker="小王")
    memory.prepare("group", [{"role": "user", "content": "我住在杭州"}], speaker="小李")
    assert {(fact.speaker, fact.object) for fact in memory.facts("group")} == {("小王", "北京"), ("小李", "杭州")}
    assert memory.recall("group", "我住哪", speaker="小王")[0].object == "北京"


def test_notes_can_be_turned_off():
    memory = Memory(notes=False)
    assert memory.observe("a", "跟房东吵了一架。我对花生过敏", user="u").facts
    assert not memory.notes(user="u")
