"""What waits for what, and what stops when its client leaves."""

import asyncio
import base64
import json
import os
import threading
import time

import httpx
import pytest
from fastapi import HTTPException, Response

import sts
from lkb import KnowledgeBase
from lkb.service import limits
from lkb.service.app import create_app
from lkb.service.runner import Runner
from lkb.service.service import Service
from lkb.service.settings import Settings
from sts.models.scorer import Scorer

HELD = {"words": ["devagar"] * 100}


@pytest.fixture
def release(monkeypatch):
    """Look-ups of the word "devagar", and `nearest`, wait until this is set."""
    event, related = threading.Event(), KnowledgeBase.related

    def held(kb, word, **options):
        if word == "devagar":
            event.wait(60)
        return related(kb, word, **options)

    monkeypatch.setattr(KnowledgeBase, "related", held)
    monkeypatch.setattr(KnowledgeBase, "nearest", lambda *_, **__: [] if event.wait(60) else None)
    yield event
    event.set()


def async_client(database):
    transport = httpx.ASGITransport(create_app(Settings(database)))
    return httpx.AsyncClient(transport=transport, base_url="http://localhost")


def test_a_cheap_query_does_not_wait_behind_slow_ones(tiny_db, release):
    async def scenario():
        async with async_client(tiny_db) as client:
            asked = [client.get("/api/nearest?word=carro") for _ in range(10)]
            asked += [client.post("/api/related", json=HELD) for _ in range(10)]
            slow = list(map(asyncio.create_task, asked))
            await asyncio.sleep(0.1)
            assert (await client.get("/api/related?word=carro")).json()
            assert (await client.get("/api/senses?word=carro")).json()
            assert (await client.post("/api/related", json={"words": ["cães"]})).json()
            assert not any(task.done() for task in slow)
            release.set()
            return {reply.status_code for reply in await asyncio.gather(*slow)}

    assert asyncio.run(scenario()) == {200}


def test_batches_past_the_queue_are_refused_and_other_queries_pass(tiny_db, release, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_BATCHES", 3)

    async def scenario():
        async with async_client(tiny_db) as client:
            batches = [asyncio.create_task(client.post("/api/related", json=HELD)) for _ in "1234"]
            [turned_away], _ = await asyncio.wait(batches, return_when=asyncio.FIRST_COMPLETED)
            assert turned_away.result().headers["Retry-After"]
            assert (await client.get("/api/related?word=carro")).json()
            assert (await client.get("/api/path?a=caniche&b=animal")).json()
            assert sum(batch.done() for batch in batches) == 1
            release.set()
            return sorted(reply.status_code for reply in await asyncio.gather(*batches))

    assert asyncio.run(scenario()) == [200, 200, 200, 429]


def test_work_that_kills_its_engine_is_given_up_and_the_next_is_done(tiny_db):
    runner = Runner(Service(Settings(tiny_db, engines=1)))
    runner.start()
    try:
        with pytest.raises(HTTPException, match="503"):
            asyncio.run(runner.run("fatal", lambda _: os._exit(1), is_long=True))
        assert asyncio.run(runner.run("next", lambda _: Response("ok"), is_long=True)).body == b"ok"
    finally:
        runner.stop()


def test_with_progress_the_last_line_has_the_answer_or_the_error(client):
    def last_line(content):
        reply = client.post("/api/sts/score/file?progress=true&format=csv", content=content)
        return json.loads(reply.text.splitlines()[-1])

    pairs = "a,b\num gato,um carro\n"
    plain = client.post("/api/sts/score/file?format=csv", content=pairs)
    assert base64.b64decode(last_line(pairs)["body"]) == plain.content
    assert last_line(pairs)["headers"]["lkb-rows"] == "1"
    assert last_line(pairs + "um gato,\n")["status"] == 400


@pytest.mark.parametrize("progress", [True, False])
@pytest.mark.parametrize("job", ["score", "dedupe"])
def test_work_on_a_file_stops_when_its_client_leaves(tiny_db, monkeypatch, job, progress):
    """Each batch of this scorer takes a while, and the whole file would take a minute."""
    calls, predict = [], Scorer.predict_checked
    rows = "".join(f"o carro {n},um gato\no automóvel {n},um gato\n" for n in range(600))

    def slowly(scorer, pairs):
        calls.append(len(pairs))
        time.sleep(0.05)
        return predict(scorer, pairs)

    app = create_app(Settings(tiny_db, models=["jaccard+"]))
    monkeypatch.setattr(Scorer, "predict_checked", slowly)
    monkeypatch.setattr(type(sts.load("jaccard+", app.state.service.kb)), "batch_size", 1)
    monkeypatch.setattr("sts.search.duplicates._COMPARED_AT_ONCE", 2)
    messages = [{"type": "http.request", "body": f"a,b\n{rows}".encode()}]
    options = f"progress={progress}&model=jaccard%2B" + "&header=1&columns=1" * (job == "dedupe")
    lines = []

    async def receive():
        while not messages and len(calls) < 12:
            await asyncio.sleep(0.01)
        return messages.pop() if messages else {"type": "http.disconnect"}

    async def send(message):
        lines.append(message.get("body", b""))

    scope = {"type": "http", "method": "POST", "path": f"/api/sts/{job}/file"}
    scope |= {"query_string": options.encode(), "headers": [(b"host", b"localhost")]}
    asyncio.run(app(scope, receive, send))
    time.sleep(0.3)
    stopped_at = len(calls)
    time.sleep(0.3)
    assert 12 <= len(calls) == stopped_at < 100
    assert (b'"total":1200' in b"".join(lines)) == progress
