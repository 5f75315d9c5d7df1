"""Real servers on loopback ports."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

PATIENCE = 60


def eventually(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def redis_server(directory):
    """Gives its URL."""
    if not shutil.which("redis-server"):
        assert "BEIWANG_REQUIRE_REDIS" not in os.environ, "redis-server is required and is not on PATH"
        pytest.skip("no redis-server on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = directory / "redis.log"
    log.touch()
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--logfile", log]
    with running(["redis-server", *options], cwd=directory):
        eventually(lambda: "Ready to accept connections" in log.read_text())
        yield f"redis://127.0.0.1:{port}"
