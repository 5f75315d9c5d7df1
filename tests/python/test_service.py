"""examples/service.py, under gunicorn with --preload and two workers on Redis."""

import json
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

from built import ROOT
from servers import PATIENCE, eventually, redis_server, running

GUNICORN = "-m gunicorn --preload --workers 2 --worker-class uvicorn_worker.UvicornWorker service:app"


def test_two_preloaded_workers_share_one_memory(tmp_path):
    def call(method, path, user="u42", **body):
        with closing(HTTPConnection(*listener.getsockname(), timeout=PATIENCE)) as connection:
            connection.request(method, path, json.dumps(body), {"X-User": user, "Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status, json.loads(response.read() or "null")

    def say(text, user="u42", chat="phone"):
        return call("POST", f"/chats/{chat}/prepare", user, messages=[{"role": "user", "content": text}])

    def converse(budget):
        say(f"我的预算是{budget}元", budget)
        for number in range(2, 6):
            _, turn = say(f"第{number}次问，我的预算是多少", budget)
            assert turn["turn"] == number
            assert f"用户的预算是{budget}元" in turn["messages"][0]["content"]

    def both_workers_have_served():
        budgets = [str(next(numbers)) for _ in range(8)]
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(converse, budgets))
        return len(set(served.read_text().split())) == 2

    numbers, served, hooks = iter(range(1000, 10_000)), tmp_path / "served", tmp_path / "hooks.py"
    # Each worker notes its process id for each request.
    hooks.write_text(f"""
def post_worker_init(worker):
    app = worker.wsgi
    async def noting(scope, receive, send):
        if scope["type"] == "http":
            with open({str(served)!r}, "a") as file:
                print(worker.pid, file=file)
        await app(scope, receive, send)
    worker.wsgi = noting
""")
    with socket.create_server(("127.0.0.1", 0)) as listener, ExitStack() as redis:
        environment = {**os.environ, "BEIWANG_STORE": redis.enter_context(redis_server(tmp_path))}
        options = ["--chdir", ROOT / "examples", "--config", hooks, "--bind", f"fd://{listener.fileno()}"]
        with running([sys.executable, *GUNICORN.split(), *options], env=environment, pass_fds=[listener.fileno()]):
            eventually(both_workers_have_served)

            say("用英文回答，我想买一台笔记本电脑")
            assert call("POST", "/chats/desktop/resume", text="继续聊笔记本电脑") == (200, {"source": "phone"})
            assert "笔记本电脑" in call("GET", "/chats/desktop/facts")[1][0]["text"]
            assert call("DELETE", "/memory") == (204, None)
            assert call("GET", "/chats/desktop/facts") == (200, [])
            assert say("你好", user="u" * 300)[0] == 422

            redis.close()
            assert say("用英文回答")[1]["status"] == "degraded"
            assert say("忘记刚才的内容")[0] == 503
