"""A memory service that any number of workers and machines can run on one store.

    BEIWANG_STORE=redis://127.0.0.1:6379 gunicorn --chdir examples --preload --workers 2 \
        --worker-class uvicorn_worker.UvicornWorker service:app

It trusts the X-User header, so put it behind the gateway that signs people in.
"""

import os
from typing import Annotated, Any

from fastapi import Body, FastAPI, Header, Request
from fastapi.responses import JSONResponse

import beiwang

# With --preload this runs once, and the workers share its dictionary. Each opens its own connections.
memory = beiwang.Memory(store=os.environ["BEIWANG_STORE"])
app = FastAPI(title="beiwang")

User = Annotated[str, Header(alias="X-User")]
STATUS_CODES: dict[type[Exception], int] = {
    beiwang.InputError: 422,
    beiwang.TooLargeError: 413,
    beiwang.TurnLostError: 409,
    beiwang.StoreUnavailableError: 503,
}


@app.exception_handler(beiwang.Error)
def report(_request: Request, error: beiwang.Error) -> JSONResponse:
    # The message holds neither the user's words nor the store's password.
    return JSONResponse({"detail": str(error)}, STATUS_CODES.get(type(error), 500))


@app.post("/chats/{chat}/prepare")
async def prepare(chat: str, user: User, messages: Annotated[list[dict[str, Any]], Body(embed=True)]) -> dict[str, Any]:
    """Takes the history, and gives the messages to send to the model."""
    turn = await memory.aprepare(chat, messages, user=user)
    return {"messages": turn.messages, "status": turn.status, "turn": turn.number, "confirmation": turn.confirmation}


@app.post("/chats/{chat}/resume")
async def resume(chat: str, user: User, text: Annotated[str, Body(embed=True)]) -> dict[str, str | None]:
    """Takes the first message on a new device, and carries on the chat that it is about."""
    return {"source": (await memory.aresume(chat, text, user=user)).source}


@app.get("/chats/{chat}/facts")
async def facts(chat: str, user: User) -> list[dict[str, Any]]:
    """What is remembered, for the user to see."""
    return [fact.to_dict() for fact in await memory.afacts(chat, user=user)]


@app.delete("/memory", status_code=204)
async def forget(user: User) -> None:
    """Erases all that is remembered of the user."""
    await memory.aforget_user(user)
