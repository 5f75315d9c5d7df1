from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, final

__all__ = ["VERSION", "Analysis", "Engine", "Found", "Turn", "rfc3339", "run_command"]

VERSION: str

@final
class Analysis:
    def get(self, name: str) -> Any: ...
    def fields(self) -> dict[str, Any]: ...
    def to_html(self) -> str: ...

@final
class Turn:
    def get(self, name: str) -> Any: ...
    def fields(self) -> dict[str, Any]: ...
    @property
    def refused(self) -> bool: ...

@final
class Found:
    def get(self, name: str) -> Any: ...
    def fields(self) -> dict[str, Any]: ...

@final
class Engine:
    def __new__(cls, settings: str) -> Engine: ...
    @property
    def waits(self) -> bool: ...
    def call(self, name: str, request: str) -> str: ...
    def observe(
        self,
        session: str | None,
        user: str | None,
        namespace: str | None,
        speaker: str | None,
        text: str,
        role: str,
        id: str | None,
        pin: Sequence[str] | None,
        now: datetime | str | None,
        keep: bool,
    ) -> Turn: ...
    def prepare(
        self,
        session: str | None,
        user: str | None,
        namespace: str | None,
        speaker: str | None,
        messages: object,
        pin: Sequence[str] | None,
        ids: Sequence[str | None] | None,
        times: Sequence[datetime | str | None] | None,
        count_tokens: Callable[[str], int] | None,
        now: datetime | str | None,
    ) -> tuple[Turn, Any, int]: ...
    def search(
        self,
        session: str | None,
        user: str | None,
        namespace: str | None,
        speaker: str | None,
        question: str,
        limit: int,
        now: datetime | str | None,
    ) -> list[Found]: ...
    def inject(self, messages: object, instructions: Sequence[str]) -> Any: ...
    def analyze(self, text: str, now: datetime | str | None) -> Analysis: ...
    def analyze_batch(self, texts: Sequence[str], now: datetime | str | None) -> list[Analysis]: ...

def rfc3339(time: datetime) -> str: ...
def run_command(arguments: Sequence[str]) -> int: ...
