"""The engine with its store."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from datetime import datetime
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, Literal, ParamSpec, SupportsFloat, TypeVar

from ._analysis import Analysis
from ._errors import InputError, refusal
from ._lint import Finding
from ._metrics import Metrics
from ._native import Engine, rfc3339
from ._resume import Resumed, Summary
from ._turn import Found, KeptFact, KeptInstruction, KeptNote, Pending, Prepared, Role, Turn

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._settings import Settings

P = ParamSpec("P")
T = TypeVar("T")
Time = datetime | str
Vector = Iterable[SupportsFloat]
Request = Sequence[Any] | Mapping[str, Any]


def _encode(fields: Mapping[str, object]) -> str:
    def plain(value: object) -> object:
        if isinstance(value, datetime):
            return rfc3339(value)
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, (set, frozenset)):
            return sorted(value)
        raise TypeError(f"beiwang takes no {type(value).__name__} here")

    return json.dumps(fields, ensure_ascii=False, default=plain)


def _numbers(vector: Vector) -> list[float]:
    """A list, an array or a tensor, as JSON can hold it."""
    try:
        numbers = [float(number) for number in vector]
    except (TypeError, ValueError):
        raise InputError("a vector must be a flat sequence of numbers") from None
    if not all(map(math.isfinite, numbers)):
        raise InputError("a vector holds a number that is not finite")
    return numbers


def _twin(
    method: Callable[Concatenate[Memory, P], T], *, always_waits: bool = False
) -> Callable[Concatenate[Memory, P], Coroutine[Any, Any, T]]:
    """The async form of a method. The in-process store answers sooner than a thread would wake."""

    @wraps(method)
    async def twin(self: Memory, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if not (always_waits or self._engine.waits):
            return method(self, *args, **kwargs)
        import asyncio  # Already loaded by now, and slow to import for those who never need it.

        return await asyncio.to_thread(method, self, *args, **kwargs)

    twin.__name__, twin.__qualname__ = f"a{method.__name__}", f"Memory.a{method.__name__}"
    return twin


class Memory:
    """Remembers conversations. Make one, and share it between threads and tasks.

    `session`, `user` and `namespace` address a call. With a `user`, lasting facts outlive the session, and a
    `session` of `None` means the whole user. `now` is a `datetime` or an RFC 3339 string, by default the clock.
    In a group chat, `speaker` names who is talking; the call then uses the memory of the session alone.
    """

    def __init__(
        self,
        config: str | os.PathLike[str] | None = None,
        *,
        embedder: Callable[[list[str]], Iterable[Vector]] | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        """Load the packs and open the store. The keywords outrank the TOML file `config`; `None` leaves one unset.

        `embedder` gives a vector for each text, and `resume` then compares those.
        """
        self._embedder = embedder
        self._engine = Engine(_encode({"config": config, **settings}))

    def _call(self, name: str, **fields: object) -> Any:
        return json.loads(self._engine.call(name, _encode(fields)))

    def prepare(
        self,
        session: str | None,
        messages: Request,
        *,
        user: str | None = None,
        namespace: str | None = None,
        speaker: str | None = None,
        pin: Sequence[str] | None = None,
        ids: Sequence[str | None] | None = None,
        times: Sequence[Time | None] | None = None,
        count_tokens: Callable[[str], int] | None = None,
        now: Time | None = None,
    ) -> Prepared:
        """Learn from the messages not yet seen, and put the memorandum beside the newest question.

        `messages` is the list that you would send, or a whole request body; it is never changed. `ids` and
        `times` have an item for each message. `pin` adds the operator's instructions for this call, and
        `count_tokens` replaces the estimate under a budget. With no `session`, `turn.session` is a new one.

        Raises `ConflictError` when strict arbitration refuses the turn.
        """
        result, request, trimmed = self._engine.prepare(
            session, user, namespace, speaker, messages, pin, ids, times, count_tokens, now
        )
        turn = Prepared(result, request, trimmed)
        if result.refused and turn.conflict:
            raise refusal(turn, turn.conflict)
        return turn

    def observe(
        self,
        session: str | None,
        text: str,
        *,
        user: str | None = None,
        namespace: str | None = None,
        speaker: str | None = None,
        role: Role = "user",
        id: str | None = None,
        pin: Sequence[str] | None = None,
        now: Time | None = None,
    ) -> Turn:
        """Learn from one message. With an `id`, a message that is sent again counts once.

        Raises `ConflictError` when strict arbitration refuses the turn.
        """
        result = self._engine.observe(session, user, namespace, speaker, text, role, id, pin, now, True)
        turn = Turn(result)
        if result.refused and turn.conflict:
            raise refusal(turn, turn.conflict)
        return turn

    def preview(
        self,
        session: str | None,
        text: str,
        *,
        user: str | None = None,
        namespace: str | None = None,
        speaker: str | None = None,
        pin: Sequence[str] | None = None,
        now: Time | None = None,
    ) -> Turn:
        """What a draft would change, changing nothing. A conflict is in `turn.conflict`, and is not raised."""
        return Turn(self._engine.observe(session, user, namespace, speaker, text, "user", None, pin, now, False))

    def analyze(self, text: str, *, now: Time | None = None) -> Analysis:
        """Read one message with these settings and packs, storing nothing."""
        return Analysis(self._engine.analyze(text, now))

    def analyze_batch(self, texts: Sequence[str], *, now: Time | None = None) -> list[Analysis]:
        """Read many messages on every core, without the GIL."""
        return [Analysis(result) for result in self._engine.analyze_batch(texts, now)]

    def inject(self, messages: Request, instructions: Sequence[str]) -> Any:
        """The list or body with a fixed memorandum of `instructions`. Nothing is learnt or stored."""
        return self._engine.inject(messages, instructions)

    def recall(
        self,
        session: str | None,
        question: str,
        *,
        user: str | None = None,
        namespace: str | None = None,
        speaker: str | None = None,
        now: Time | None = None,
    ) -> list[KeptFact]:
        """The facts that a memorandum with no notes would hold for `question`, best first."""
        found = self._call(
            "recall", session=session, question=question, user=user, namespace=namespace, speaker=speaker, now=now
        )
        return [KeptFact(fact) for fact in found]

    def search(
        self,
        session: str | None,
        question: str,
        *,
        limit: int = 10,
        user: str | None = None,
        namespace: str | None = None,
        speaker: str | None = None,
        now: Time | None = None,
    ) -> list[Found]:
        """The facts and the notes that bear on `question`, best first. One about the past also reaches history."""
        return [Found(found) for found in self._engine.search(session, user, namespace, speaker, question, limit, now)]

    def facts(
        self,
        session: str | None = None,
        *,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> list[KeptFact]:
        """Every live fact, the user's profile included."""
        found = self._call("facts", session=session, user=user, namespace=namespace, now=now)
        return [KeptFact(fact) for fact in found]

    def notes(
        self,
        session: str | None = None,
        *,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> list[KeptNote]:
        """The user's own sentences, from any session, oldest first."""
        found = self._call("notes", session=session, user=user, namespace=namespace, now=now)
        return [KeptNote(note) for note in found]

    def history(
        self,
        session: str | None,
        id: str,
        *,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> list[KeptFact]:
        """The values that the fact with this `id` has had, oldest first, each with its `since` and `until`."""
        found = self._call("history", session=session, id=id, user=user, namespace=namespace, now=now)
        return [KeptFact(fact) for fact in found]

    def instructions(
        self,
        session: str | None = None,
        *,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> list[KeptInstruction]:
        """The instructions in force: with a `user` and no `session`, those that last."""
        found = self._call("instructions", session=session, user=user, namespace=namespace, now=now)
        return [KeptInstruction(instruction) for instruction in found]

    def remember(
        self,
        session: str | None,
        text: str,
        *,
        user: str | None = None,
        namespace: str | None = None,
        speaker: str | None = None,
        now: Time | None = None,
    ) -> list[KeptFact]:
        """Keep any sentence, outside any turn. Returns the facts in it, which may be none."""
        kept = self._call(
            "remember", session=session, text=text, user=user, namespace=namespace, speaker=speaker, now=now
        )
        return [KeptFact(fact) for fact in kept]

    def instruct(
        self,
        session: str | None,
        text: str,
        *,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> list[KeptInstruction]:
        """Keep the instructions of `text`, outside any turn. With a `user` and no `session`, they last."""
        kept = self._call("instruct", session=session, text=text, user=user, namespace=namespace, now=now)
        return [KeptInstruction(instruction) for instruction in kept]

    def forget(
        self,
        session: str | None,
        target: str | None = None,
        *,
        id: str | None = None,
        scope: Literal["all", "instructions"] | None = None,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> int:
        """Erase what matches `target`, the item with `id`, or a whole `scope`: name one. Returns how many went."""
        address = {"session": session, "user": user, "namespace": namespace}
        return int(self._call("forget", **address, target=target, id=id, scope=scope, now=now))

    def forget_user(self, user: str, *, namespace: str | None = None, now: Time | None = None) -> None:
        """Erase a user's sessions, profile, notes and pending facts."""
        self._call("forget_user", user=user, namespace=namespace, now=now)

    def resolve(
        self,
        session: str,
        side: Literal["old", "new"],
        *,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> bool:
        """Settle a strict conflict for one side. Returns whether there was one."""
        return bool(self._call("resolve", session=session, side=side, user=user, namespace=namespace, now=now))

    def pending(
        self,
        session: str | None = None,
        *,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> list[Pending]:
        """The facts that wait for a person's approval: everyone's, with no session and no user."""
        found = self._call("pending", session=session, user=user, namespace=namespace, now=now)
        return [Pending(fact) for fact in found]

    def approve(
        self,
        session: str | None,
        id: str,
        *,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> bool:
        """Keep a pending fact. Returns whether it was waiting."""
        return bool(self._call("approve", session=session, id=id, user=user, namespace=namespace, now=now))

    def reject(
        self,
        session: str | None,
        id: str,
        *,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> bool:
        """Erase a pending fact. Returns whether it was waiting."""
        return bool(self._call("reject", session=session, id=id, user=user, namespace=namespace, now=now))

    def export(
        self,
        session: str | None = None,
        *,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> str:
        """The session and its user's profile, or with no session the whole user, as JSON."""
        return self._engine.call(
            "export", _encode({"session": session, "user": user, "namespace": namespace, "now": now})
        )

    def restore(
        self,
        session: str | None,
        state: str,
        *,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> None:
        """Put back what `export` gave. What was forgotten since stays forgotten."""
        self._call("restore", session=session, state=state, user=user, namespace=namespace, now=now)

    def resume(
        self, session: str | None, opening: str, *, user: str, namespace: str | None = None, now: Time | None = None
    ) -> Resumed:
        """Merge in the user's other session that the first message on a new device is about, if there is one.

        Nothing is learnt from `opening`, so go on to `prepare` or `observe` it as usual.
        """
        if self._embedder is not None and (others := self.summaries(session, user=user, namespace=namespace, now=now)):
            texts = [summary.text for summary in others]
            vectors = list(self._embedder([self.analyze(opening, now=now).redacted, *texts]))
            if len(vectors) != 1 + len(texts):
                raise InputError(f"the embedder gave {len(vectors)} vectors for {1 + len(texts)} texts")
            summaries = zip(texts, vectors[1:], strict=True)
            return self.resume_by_vector(session, vectors[0], summaries, user=user, namespace=namespace, now=now)
        return Resumed(self._call("resume", session=session, opening=opening, user=user, namespace=namespace, now=now))

    def summaries(
        self, session: str | None = None, *, user: str, namespace: str | None = None, now: Time | None = None
    ) -> list[Summary]:
        """What the user's open sessions are about, most recent first, but for `session` itself."""
        found = self._call("summaries", session=session, user=user, namespace=namespace, now=now)
        return [Summary(summary) for summary in found]

    def resume_by_vector(
        self,
        session: str | None,
        opening: Vector,
        summaries: Iterable[tuple[str, Vector]],
        *,
        user: str,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> Resumed:
        """`resume` with your own vectors: the opening message's, and each summary's text paired with its own."""
        vectors = {
            "opening": _numbers(opening),
            "summaries": [(text, _numbers(vector)) for text, vector in summaries],
        }
        return Resumed(
            self._call("resume_by_vector", session=session, **vectors, user=user, namespace=namespace, now=now)
        )

    def lint(
        self,
        session: str | None = None,
        *,
        system: str | None = None,
        memorandum: str | None = None,
        instructions: Sequence[str] | None = None,
        user: str | None = None,
        namespace: str | None = None,
        now: Time | None = None,
    ) -> list[Finding]:
        """The faults of a system prompt and a hand-written memorandum.

        They are also checked against `instructions`, the pins, and the instructions of `session`.
        """
        draft = {"system": system, "memorandum": memorandum, "instructions": instructions}
        found = self._call("lint", **draft, session=session, user=user, namespace=namespace, now=now)
        return [Finding(finding) for finding in found]

    def metrics(self) -> Metrics:
        """The counts so far, in this process."""
        return Metrics(self._call("metrics"))

    def reload(self) -> None:
        """Read the packs again, and swap them in. If one is bad, the old ones go on serving."""
        self._call("reload")

    def settings(self) -> dict[str, Any]:
        """Every setting in force. Of the store's URL, which may hold a password, only the scheme is given."""
        return dict(self._call("settings"))

    aprepare = _twin(prepare)
    aobserve = _twin(observe)
    apreview = _twin(preview)
    arecall = _twin(recall)
    asearch = _twin(search)
    afacts = _twin(facts)
    anotes = _twin(notes)
    ahistory = _twin(history)
    ainstructions = _twin(instructions)
    aremember = _twin(remember)
    ainstruct = _twin(instruct)
    aforget = _twin(forget)
    aforget_user = _twin(forget_user)
    aresolve = _twin(resolve)
    apending = _twin(pending)
    aapprove = _twin(approve)
    areject = _twin(reject)
    aexport = _twin(export)
    arestore = _twin(restore)
    aresume = _twin(resume, always_waits=True)
    asummaries = _twin(summaries)
    aresume_by_vector = _twin(resume_by_vector)
    alint = _twin(lint)
    areload = _twin(reload, always_waits=True)
