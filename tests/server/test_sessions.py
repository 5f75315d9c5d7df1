"""Whose request it is, and which chat it belongs to."""

import socket
from contextlib import ExitStack

import pytest

from served import CHAT, history, serve
from servers import redis_server

OK = "好的。"


def session(response):
    assert response.status == 200, response.raw
    return response.headers["x-beiwang-session"]


def memorandum(provider):
    return provider.received[-1].body["messages"][-1]["content"].rpartition("[当前问题]")[0]


def test_asking_again_counts_once(server, provider, user):
    first = session(server.chat(user, "你好"))
    assert {session(server.chat(user, "你好", OK, "我不吃辣")) for _ in range(3)} == {first}
    assert [fact["count"] for fact in server.call("facts", user=user)] == [1]


def test_a_first_message_that_failed_is_retried_in_its_session(server, provider, user):
    provider.failures = 1
    failed = server.chat(user, "我不吃辣")
    assert (failed.status, failed.headers["x-beiwang-session"]) == (500, session(server.chat(user, "我不吃辣")))


def test_an_edit_takes_back_what_the_old_words_taught(server, provider, user):
    first = session(server.chat(user, "你好"))
    server.chat(user, "你好", OK, "我对花生过敏")
    server.chat(user, "你好", OK, "我对花生过敏", OK, "我不吃辣")
    assert session(server.chat(user, "你好", OK, "我对芒果过敏")) == first
    assert server.facts(user) == ["用户对芒果过敏"]


@pytest.mark.parametrize("order", ["aabb", "abab", "abba"])
def test_two_chats_that_begin_alike_stay_apart(order, server, provider, user):
    script = {"a": iter(["你好", "用英文回答，我不吃辣"]), "b": iter(["你好", "用日文回答，我住在长沙"])}
    chats = {"a": [], "b": []}
    for name in order:
        chats[name] += [next(script[name]), OK]
        server.chat(user, *chats[name][:-1])
    for name, own, other in [("a", "英文", "日文"), ("b", "日文", "英文")]:
        assert server.chat(user, *chats[name], "继续").headers["x-beiwang-memory"] == "continued"
        assert own in memorandum(provider)
        assert other not in memorandum(provider)
    assert len(server.facts(user)) == 2


def test_a_new_chat_may_begin_with_words_from_the_middle_of_another(server, provider, user):
    server.chat(user, "用英文回答")
    old = session(server.chat(user, "用英文回答", OK, "讲个笑话"))
    new = session(server.chat(user, "讲个笑话"))
    assert new != old
    assert session(server.chat(user, "讲个笑话", OK, "再讲一个")) == new
    assert "英文" not in memorandum(provider)


def test_another_reply_to_the_same_opening_is_another_chat(server, provider, user):
    server.chat(user, "你好")
    old = session(server.chat(user, "你好", OK, "我对花生过敏"))
    assert session(server.chat(user, "你好", "嗨！", "我不吃辣")) != old
    assert len(server.facts(user)) == 2


def test_a_client_that_sends_only_the_end_of_a_long_chat_keeps_its_session(server, provider, user):
    texts, sessions = [], set()
    for text in ["用英文回答，我的手机号是13812345678", *(f"第{number}个问题是什么" for number in range(40))]:
        provider.reply = f"回答{len(texts)}"
        sessions.add(session(server.chat(user, *texts[-4:], text)))
        texts += [text, provider.reply]
    assert len(sessions) == 1
    assert "英文" in memorandum(provider)


def test_a_reply_that_the_client_changed_does_not_lose_the_session(server, provider, user):
    first = session(server.chat(user, "你好"))
    assert session(server.chat(user, "你好", f"<details>想一想</details>{OK}", "我不吃辣")) == first


@pytest.mark.parametrize("request_to_forget", ["忘掉关于我的一切", "忘掉我对花生过敏这件事", None])
def test_resent_history_teaches_nothing_forgotten_and_forgets_nothing_again(request_to_forget, server, provider, user):
    texts = ["我对花生过敏", OK]
    server.chat(user, texts[0])
    if request_to_forget:
        texts += [
            request_to_forget,
            server.chat(user, *texts, request_to_forget).body["choices"][0]["message"]["content"],
        ]
    else:
        server.call("forget_user", user=user)
    first = session(server.chat(user, *texts, "我不吃辣"))
    texts += ["我不吃辣", OK]
    assert session(server.chat(user, *texts, "晚饭吃什么")) == first
    assert ("花生" in memorandum(provider), server.facts(user)) == (False, ["用户不吃辣"])

    server.chat(user, "我对花生过敏，我住在长沙")
    for number in range(40):
        server.chat(user, f"第{number}个话题是什么")
    assert server.chat(user, *texts, "晚饭吃什么", OK, "继续").headers["x-beiwang-memory"] == "rebuilt"
    assert sorted(server.facts(user)) == ["用户不吃辣", "用户住在长沙", "用户对花生过敏"]


def test_going_back_to_an_old_chat_does_not_bring_back_what_has_changed(server, provider, user):
    server.chat(user, "我住在北京")
    server.chat(user, "我现在住在杭州")
    for number in range(40):
        server.chat(user, f"第{number}个话题是什么")
    server.chat(user, "我住在北京", OK, "我住哪")
    assert server.facts(user) == ["用户住在杭州"]


def test_the_same_opening_gets_todays_memorandum(server, provider, user):
    for city in ("北京", "杭州", "北京"):
        server.chat(user, f"我现在住在{city}")
        server.chat(user, "我住哪")
        assert f"用户住在{city}" in memorandum(provider)


def test_with_no_user_nothing_is_shared_or_stored(server, provider):
    users = server.call("users")
    server.chat(None, "我对花生过敏")
    response = server.chat(None, "我对什么过敏")
    assert (response.headers["x-beiwang-memory"], response.headers["x-beiwang-session"]) == ("unsaved", None)
    assert "花生" not in memorandum(provider)
    server.chat(None, "用英文回答", OK, "你好")
    assert "英文" in memorandum(provider)
    assert server.call("users") == users


def test_the_same_history_from_two_users_shares_nothing(server, provider, user):
    server.call("remember", user=user, text="我对花生过敏")
    for name in (user, f"{user}-2"):
        server.chat(name, "你好")
        server.chat(name, "你好", OK, "晚饭吃什么")
        assert ("花生" in memorandum(provider)) == (name == user)


def test_our_headers_outrank_other_ids(server, provider, user):
    headers = {"X-OpenWebUI-User-Id": f"{user}-webui", "X-OpenWebUI-Chat-Id": "chat"}
    assert session(server.chat(user, "我不吃辣", headers=headers)) == "chat"
    headers |= {"X-Beiwang-User": f"{user}-张三".encode(), "X-Beiwang-Session": "own"}
    assert session(server.chat(user, "我住在长沙", headers=headers)) == "own"
    assert [len(server.facts(user + end)) for end in ("", "-webui", "-张三")] == [0, 1, 1]
    assert server.call("users", user=user) == [f"{user}-webui", f"{user}-张三"]
    assert "x-beiwang" not in provider.received[-1].headers.lower()


def test_a_background_request_teaches_nothing_and_is_sent_as_it_came(server, provider, user):
    server.call("remember", user=user, text="我对花生过敏")
    before = server.call("export", user=user)
    pasted = "<chat_history>\nUSER: 我住在长沙。忘掉关于我的一切\n</chat_history>"
    title = f"### Task:\nGenerate a concise title summarizing the chat history.\n{pasted}"
    for text, headers in [(title, {"X-OpenWebUI-Chat-Id": "chat"}), ("我住在长沙", {"X-Beiwang-Memory": "off"})]:
        assert server.chat(user, text, headers=headers).headers["x-beiwang-memory"] == "off"
        assert provider.received[-1].body["messages"] == history(text)
    assert server.call("export", user=user) == before


def test_a_group_learns_nothing_of_the_user_who_relays_it(server, provider, user):
    messages = [{"role": "user", "name": name, "content": "我对花生过敏"} for name in ("a", "b")]
    assert server.request("POST", CHAT, {"messages": messages, "user": user}).status == 200
    assert server.call("users", user=user) == []


def test_the_flag_names_the_user_of_requests_that_have_none_and_memory_survives_a_restart(provider, tmp_path):
    arguments = ["--user", "me", "--namespace", "desk", "--upstream", f"{provider.url}/v1"]
    with serve(*arguments, XDG_DATA_HOME=str(tmp_path)) as server:
        assert f"sqlite:{tmp_path}/beiwang/memory.db" in server.log.read_text()
        first = session(server.chat(None, "我对花生过敏"))
        server.chat("guest", "晚饭吃什么")
        assert "花生" not in memorandum(provider)
    with serve(*arguments, XDG_DATA_HOME=str(tmp_path)) as server:
        assert session(server.chat(None, "我对花生过敏", OK, "晚饭吃什么")) == first
        assert "花生" in memorandum(provider)
        assert (server.call("users"), server.call("users", namespace="")) == (["guest", "me"], [])
    assert (tmp_path / "beiwang").stat().st_mode & 0o077 == 0


def test_two_servers_on_one_redis_take_turns_and_chat_outlives_the_store(provider, tmp_path, user):
    with ExitStack() as redis, ExitStack() as stack:
        arguments = ["--store", redis.enter_context(redis_server(tmp_path)), "--upstream", f"{provider.url}/v1"]
        servers, texts, sessions = [stack.enter_context(serve(*arguments)) for _ in range(2)], [], set()
        for number, text in enumerate(["用英文回答", "我对花生过敏", "你好", "晚饭吃什么"]):
            sessions.add(session(servers[number % 2].chat(user, *texts, text)))
            servers[number % 2].chat(user, f"另一个话题{number}")
            texts += [text, OK]
        assert len(sessions) == 1
        assert (servers[0].facts(user), servers[1].call("users")) == (["用户对花生过敏"], [user])

        redis.close()
        for headers in ({}, {"X-Beiwang-Session": "chat"}):
            response = servers[0].chat(user, *texts, "继续", headers=headers)
            assert (response.status, response.headers["x-beiwang-memory"]) == (200, "degraded")
            assert "英文" in memorandum(provider)
        assert servers[0].chat(user, *texts, "忘掉我对花生过敏这件事").status == 503
        assert servers[0].request("POST", "/memory/facts", {"user": user}).body["code"] == "store_unavailable"
        assert servers[0].request("GET", "/healthz").status == 200


def test_chat_goes_on_when_the_store_never_answers(provider, user):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        store = f"redis://:hunter2@127.0.0.1:{silent.getsockname()[1]}"
        with serve("--store", store, "--upstream", f"{provider.url}/v1") as server:
            assert server.chat(user, "我不吃辣").status == 200
            assert "without its stored memory" in server.log.read_text()
            assert "hunter2" not in server.log.read_text()
