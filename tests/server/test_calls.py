"""The calls over HTTP, and their OpenAPI document."""

import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from prometheus_client.parser import text_string_to_metric_families

from built import ROOT
from served import DIAGNOSIS, history, serve


def test_every_call_of_the_c_library_answers_as_the_document_says(server, user):
    document, called = server.request("GET", "/openapi.json").body, set()

    def call(name, **fields):
        operation, answer = document["paths"][f"/memory/{name}"]["post"], server.call(name, **fields)
        for value, part in [(fields, operation["requestBody"]), (answer, operation["responses"]["200"])]:
            jsonschema.validate(value, {**part["content"]["application/json"]["schema"], **document})
        called.add(name)
        return answer

    at, text = (
        {"user": user, "session": "s"},
        "以后用英文回答。我的预算是5000元，下周三去长沙住三天，要2公斤茶叶，电话13812345678",
    )
    assert call("analyze", text=text, now="2026-12-25T10:00:00+08:00")["pii"]
    assert call("preview", **at, text="忘掉我的预算")["events"]
    assert "英文" in call("prepare", **at, messages=history(text))["messages"][0]["content"]
    assert "英文" in call("prepare", **at, request={"input": "预算改成8000元"})["request"]["input"]
    assert "简短" in call("inject", messages=history("你好"), instructions=["回答简短"])[0]["content"]
    (waiting,) = call("observe", **at, text=DIAGNOSIS, role="assistant")["pending"]
    assert call("pending", **at) == [waiting]
    assert (call("approve", **at, id=waiting["id"]), call("reject", **at, id=waiting["id"])) == (True, False)
    budget = call("recall", **at, question="我的预算")[0]
    assert len(call("history", **at, id=budget["id"])) == 2
    assert call("remember", **at, text="我对花生过敏")[0] in call("facts", **at)
    assert call("instruct", **at, text="回答简短")[0] in call("instructions", **at)
    assert call("search", **at, question="花生", limit=1)
    assert call("notes", **at)
    assert call("lint", **at, system="只用中文回答")
    assert call("resolve", **at, side="new") is False
    (summary,) = call("summaries", user=user)
    assert call("resume", user=user, opening="继续聊预算")["candidates"]
    assert call("resume_by_vector", user=user, opening=[1], summaries=[[summary["text"], [1]]])["source"]
    call("restore", **at, state=call("export", **at))
    assert call("forget", **at, target="花生") == 1
    assert call("users", user=user) == [user]
    call("forget_user", user=user)
    assert call("users", user=user) == []
    assert (call("metrics")["on"]["turns"] > 0, call("settings")["store"], call("reload")) == (True, "memory", None)

    in_c = set(re.findall(r"beiwang_(\w+)\(const \w+ \*memory", (ROOT / "include/beiwang.h").read_text()))
    assert called == in_c | {"users"} == {path[8:] for path in document["paths"] if path.startswith("/memory/")}


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("POST", "/memory/facts", b"", 400, "invalid_input"),
        ("POST", "/memory/facts", b'{"user": "\xff"}', 400, "invalid_input"),
        ("POST", "/memory/facts", {"usr": "u"}, 400, "invalid_input"),
        ("POST", "/memory/analyze", {"text": "a" * (2 << 20)}, 413, "too_large"),
        ("POST", "/memory/nothing", {}, 404, "not_found"),
        ("GET", "/memory/facts", None, 405, "wrong_method"),
    ],
    ids=["empty", "not-utf-8", "typo", "large", "unknown", "get"],
)
def test_an_error_has_a_code_and_a_message(method, path, body, status, code, server):
    response = server.request(method, path, body)
    assert (response.status, response.body["code"], list(response.body)) == (status, code, ["code", "message"])


def test_the_flag_sets_the_clock_of_calls_that_give_none():
    with serve("--now", "2030-05-01T10:00:00+08:00") as server:
        assert server.call("remember", user="u", text="我不吃辣")[0]["said_at"].startswith("2030-05-01")
        assert server.call("analyze", text="明天")["entities"][0]["start"].startswith("2030-05-02")


def test_prometheus_reads_the_metrics(server, provider, user):
    def turns():
        families = text_string_to_metric_families(server.request("GET", "/metrics").raw.decode())
        return sum(sample.value for family in families for sample in family.samples if "_turns_total" in sample.name)

    before = turns()
    server.chat(user, "你好")
    assert turns() == before + 1


def test_schemathesis_finds_no_fault(tmp_path):
    with serve("--store", "memory", BEIWANG_TOKEN="token") as server:
        assert "--upstream" in server.chat("u", "你好", headers={"X-Beiwang-Token": "token"}).body["error"]["message"]
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "--config-file",
            Path(__file__).with_name("schemathesis.toml"),
        ]
        command += ["run", f"{server.url}/openapi.json", "--header", "X-Beiwang-Token: token"]
        subprocess.run(command, cwd=tmp_path, check=True)
        assert "a bug" not in server.log.read_text()
