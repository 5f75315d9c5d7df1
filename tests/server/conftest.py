"""The server's tests run the built command, and need no Python module of ours."""

import uuid

import pytest

from provider_server import Provider
from served import Scripted, serve


@pytest.fixture(scope="session")
def running_provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def provider(running_provider):
    """The stand-in that refuses what the real providers do."""
    running_provider.reply, running_provider.failures, running_provider.cut_short = "好的。", 0, False
    return running_provider


@pytest.fixture(scope="session")
def server(running_provider):
    with serve("--store", "memory", "--upstream", f"{running_provider.url}/v1") as server:
        yield server


@pytest.fixture(scope="session")
def scripted():
    with Scripted() as scripted:
        yield scripted


@pytest.fixture
def user():
    return uuid.uuid4().hex
