"""The official MCP client, over HTTP and over standard input."""

import asyncio
import subprocess
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from served import COMMAND, environment, serve
from servers import PATIENCE

either_handshake = pytest.mark.parametrize("mode", ["auto", "legacy"])


@asynccontextmanager
async def over_http(server, headers, mode="auto"):
    async with (
        httpx2.AsyncClient(headers=headers) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


async def use_every_tool(connection):
    async def call(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    async def recalled(question):
        return [item["text"] for item in (await call("recall", question=question))["memories"]]

    async with connection as client:
        tools = (await client.list_tools()).tools
        assert {tool.name: set(tool.input_schema["properties"]) for tool in tools} == {
            "remember": {"text"},
            "recall": {"question"},
            "list_memories": {"offset"},
            "forget": {"target", "id", "scope"},
        }
        assert all("Use it" in tool.description for tool in tools)
        assert "13812345678" not in str(await call("remember", text="我对花生过敏，电话13812345678"))
        for text in ["备用钥匙放在鞋柜第二层", "以后不要用表格，回答简短一点", "我住在长沙"]:
            await call("remember", text=text)
        assert "鞋柜" in (await recalled("钥匙在哪"))[0]
        assert "用户对花生过敏" in await recalled("周末做什么菜")
        listed = await call("list_memories")
        assert len(listed["instructions"]) == 2
        home = next(item for item in listed["memories"] if item["kind"] == "fact" and "长沙" in item["text"])
        assert await call("forget", id=home["id"], target="") == {"erased": 1}
        assert await call("forget", target="花生过敏") == {"erased": 1}
        listed = str(await call("list_memories"))
        assert not any(word in listed for word in ("花生", "长沙"))
        for tool, arguments in [("forget", {}), ("remember", {}), ("list_memories", {"user": "other"})]:
            assert (await client.call_tool(tool, arguments)).is_error


@either_handshake
def test_over_http_the_user_comes_from_the_header(mode, server, user):
    asyncio.run(use_every_tool(over_http(server, {"X-Beiwang-User": user}, mode)))
    assert "鞋柜" in server.call("search", user=user, question="钥匙")[0]["text"]


def test_with_no_user_no_tool_runs(server):
    async def ask():
        async with over_http(server, {}) as client:
            return await client.call_tool("list_memories", {})

    result = asyncio.run(ask())
    assert (result.is_error, "X-Beiwang-User" in result.content[0].text) == (True, True)


@either_handshake
def test_over_standard_input_it_shares_the_servers_file(mode, tmp_path):
    async def listed(server):
        async with over_http(server, {"Authorization": "Bearer token"}) as client:
            return await client.call_tool("list_memories", {})

    command = StdioServerParameters(command=str(COMMAND[0]), args=["mcp", "--user", "me"], env=environment(tmp_path))
    with serve("--user", "me", XDG_DATA_HOME=str(tmp_path), BEIWANG_TOKEN="token") as server:
        asyncio.run(use_every_tool(Client(command, mode=mode)))
        assert "鞋柜" in asyncio.run(listed(server)).content[0].text


def test_it_ends_with_its_input_or_on_a_signal_and_prints_nothing_else(tmp_path):
    for stop in (lambda process: process.stdin.close(), subprocess.Popen.terminate):
        pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
        with subprocess.Popen([*COMMAND, "mcp", "--user", "me"], env=environment(tmp_path), **pipes) as process:
            process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
            process.stdin.flush()
            assert b'"result"' in process.stdout.readline()
            stop(process)
            assert (process.wait(PATIENCE), process.stdout.read()) == (0, b"")
