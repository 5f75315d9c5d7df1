"""The keywords of `Memory`, for type checkers and editors. docs/settings.md explains them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Literal, TypedDict

from ._analysis import PiiKind


class Budget(TypedDict, total=False):
    context_limit: int | None
    answer_tokens: int
    media_tokens: int
    tokenizer: Literal["generic", "claude", "openai", "deepseek", "qwen"]


class Privacy(TypedDict, total=False):
    exceptions: bool
    allow: Sequence[PiiKind]
    allow_after: Sequence[str]


class Rollout(TypedDict, total=False):
    mode: Literal["off", "allow_list", "percentage", "everyone"]
    allow: Sequence[str]
    percent: float
    salt: str
    shadow: bool


class Settings(TypedDict, total=False):
    timezone: str
    domains: Sequence[str] | None
    packs: Sequence[str | os.PathLike[str]]
    arbitration: Literal["latest", "hybrid", "strict"]
    pin: Sequence[str]
    sensitive: Literal["keep", "hold", "drop"]
    notes: bool | None
    recalled_facts: int
    recalled_notes: int
    decay: float
    assistant_fact_turns: int
    user_fact_turns: int | None
    idle_seconds: int | None
    note_days: int
    forget_marker_days: int
    max_facts: int
    max_notes: int
    max_instructions: int
    max_pending: int
    log_depth: int
    max_sessions_per_user: int
    max_sessions: int
    max_profiles: int
    store: str | None
    store_timeout: float
    resume_threshold: float
    placement: Literal["inline", "separate"]
    redact_requests: bool
    signed_thinking: Literal["auto", "strip", "keep"]
    budget: Budget
    privacy: Privacy
    rollout: Rollout
