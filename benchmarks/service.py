"""`lkb serve` on loopback, under load from wrk, beside an empty FastAPI route.

The two-minute mixed load is its own command: `python -m benchmarks.service DATA_DIR`.
"""

import json
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import click
import httpx
import psutil
import wordfreq
from fastapi import FastAPI

import lkb
import sts
from benchmarks.harness import Context, Result, timed

CLIENTS = 64
REQUESTS = 20_000
TARGET = 0.7
SCRIPT = Path(__file__).with_name("service_load.lua")
EMPTY_SERVER = (
    "uvicorn benchmarks.service:empty_app --factory --no-access-log --log-level warning "
    "--no-proxy-headers --no-server-header"
)


def empty_app() -> FastAPI:
    app = FastAPI()

    @app.get("/health")
    async def empty() -> None:
        return None

    return app


class Server(NamedTuple):
    url: str
    process: psutil.Process

    def megabytes(self) -> float:
        """Count all its processes, and each shared page once where the system tells."""
        family = [self.process, *self.process.children(recursive=True)]
        usage = [process.memory_full_info() for process in family]
        return sum(getattr(one, "pss", one.rss) for one in usage) / 2**20

    def wait_until_idle(self) -> None:
        """The engine warms up in the background, which would take a core from the load."""
        for child in self.process.children():
            while child.cpu_percent(1.5) > 1:
                pass

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])


@contextmanager
def serving(*module_and_arguments: Any) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", *map(str, module_and_arguments), "--port", str(port)]
    with subprocess.Popen(command) as process:
        try:
            while process.poll() is None:
                with suppress(httpx.ConnectError):
                    httpx.get(f"http://127.0.0.1:{port}/health", timeout=60).raise_for_status()
                    break
                time.sleep(0.2)
            yield Server(f"http://127.0.0.1:{port}", psutil.Process(process.pid))
        finally:
            process.terminate()


def get(name: str, **options: Any) -> str:
    return f"GET\t/api/{name}?{urlencode(options)}\t"


def post(name: str, **options: Any) -> str:
    return f"POST\t/api/{name}\t{json.dumps(options)}"


def load(server: Server, requests: list[str], file: Path, seconds: int = 0) -> dict[str, float]:
    """Send each request once or, given `seconds`, over and over."""
    file.write_text("\n".join(requests))
    options = ["-t1", f"-c{CLIENTS}", f"-d{seconds or 120}s", "--timeout", "60s", "-s", SCRIPT]
    command = ["wrk", *options, server.url, "--", file, *([] if seconds else [len(requests)])]
    start, cpu = time.perf_counter(), server.cpu_seconds()
    printed = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    spent = {"seconds": time.perf_counter() - start, "cpu": server.cpu_seconds() - cpu}
    return json.loads(printed.stdout[printed.stdout.rindex("{") :]) | spent


def running_text(count: int) -> list[str]:
    """Draw words as text has them, inflected or unknown, without the 100 most common."""
    shares = list(wordfreq.get_frequency_dict("pt").items())[100:]
    return random.Random(0).choices([w for w, _ in shares], [s for _, s in shares], k=count)


def sentence_pairs(data: Path) -> list[tuple[str, str]]:
    return list(sts.read_labelled(data / "assin" / "assin-ptpt-train.xml").pairs)


def _look_ups(context: Context, server: Server) -> Iterator[Result]:
    file, words = context.scratch / "requests", lkb.open(context.database).words()
    text, seen = running_text(2 * REQUESTS), set()
    work = {
        "look-ups, common words, each once": words[:REQUESTS],
        "look-ups, rare words, each once": random.Random(0).sample(words[REQUESTS:], REQUESTS),
        "look-ups, running text": text[:REQUESTS],
        "look-ups, more running text": text[REQUESTS:],
    }
    with serving(*EMPTY_SERVER.split()) as empty:
        for name, asked in work.items():
            peer = load(empty, ["GET\t/health\t"] * REQUESTS, file)
            requests = [get("related", word=word, relation="synonym", limit=5) for word in asked]
            ours = load(server, requests, file)
            if ours["failed"] or peer["failed"] or ours["requests"] < REQUESTS:
                raise RuntimeError(f"requests failed: {ours}, {peer}")
            new = len(set(asked) - seen) / REQUESTS
            seen.update(asked)
            note = f"{new:.0%} never asked before; {peer['cpu'] / ours['cpu']:.2f}x by CPU time"
            beside = ("empty FastAPI route", peer["seconds"], TARGET)
            yield Result(name, "http", REQUESTS, ours["seconds"], None, *beside, note)


def _singles_and_batches(context: Context, http: httpx.Client) -> Iterator[Result]:
    def ask(name: str, **options: Any) -> None:
        http.post(f"/api/{name}", json=options).raise_for_status()

    words, sentences = running_text(20_000), sentence_pairs(context.data)
    pairs = list(zip(words[::2], words[1::2], strict=True))
    for name, items in {"distance": pairs, "path": pairs, "sts/score": sentences}.items():
        ask(name, a=items[0][0], b=items[0][1])
        seconds = sum(timed(lambda a=a, b=b, n=name: ask(n, a=a, b=b)) for a, b in items[-100:])
        yield Result(f"{name}, one a request", "http", 100, seconds)
    for size in (1000, 10_000):
        yield Result(
            "distance, a batch",
            "http",
            size,
            timed(lambda n=size: ask("distance", pairs=pairs[:n])),
        )
    for size in (50, 500):
        batch = sentences[size : 2 * size]
        yield Result(
            "sts/score, a batch", "http", size, timed(lambda b=batch: ask("sts/score", pairs=b))
        )

    def look_up(word: str) -> float:
        return timed(lambda: ask("related", word=word, relation="synonym", limit=5))

    idle = statistics.median(map(look_up, words[:300]))
    with ThreadPoolExecutor(1) as pool:
        long_batch, waits = pool.submit(ask, "related", words=words[:10_000], limit=5), []
        while not long_batch.done():
            waits.append(look_up(random.choice(words)))
        long_batch.result()
    note = f"median; the slowest of {len(waits):,} took {max(waits) * 1000:.0f} ms"
    beside = {"peer": "with no batch", "peer_seconds": idle, "note": note}
    yield Result("a look-up during a long batch", "http", 1, statistics.median(waits), **beside)


def run(context: Context) -> Iterator[Result]:
    with (
        serving("lkb", "serve", "--db", context.database) as server,
        httpx.Client(base_url=server.url, timeout=120) as http,
    ):
        server.wait_until_idle()
        yield from _look_ups(context, server)
        yield from _singles_and_batches(context, http)


def mixed_requests(data: Path, count: int = 50_000) -> Iterable[str]:
    chance, sentences = random.Random(0), sentence_pairs(data)
    text = running_text(count)

    def two(pair: Iterable[str]) -> dict[str, str]:
        return dict(zip("ab", pair, strict=True))

    kinds = {
        lambda: get("related", word=chance.choice(text), relation="synonym", limit=5): 600,
        lambda: get("related", word=chance.choice(text), graph="redun2"): 100,
        lambda: get("lemmas", word=chance.choice(text)): 60,
        lambda: get("senses", word=chance.choice(text)): 40,
        lambda: get("completions", word=chance.choice(text)[:3]): 40,
        lambda: get("between", **two(chance.sample(text, 2))): 40,
        lambda: get("distance", **two(chance.sample(text, 2))): 40,
        lambda: get("path", **two(chance.sample(text, 2))): 20,
        lambda: get("similarity", **two(chance.sample(text, 2))): 20,
        lambda: get("sts/score", **two(chance.choice(sentences))): 20,
        lambda: get("sts/explain", **two(chance.choice(sentences))): 10,
        lambda: post("related", words=chance.sample(text, 200), limit=5): 5,
        lambda: post("sts/score", pairs=chance.sample(sentences, 20)): 5,
    }
    return (make() for make in chance.choices(list(kinds), list(kinds.values()), k=count))


@click.command(help="Run a mixed load from 64 clients, with a rebuild in the middle.")
@click.argument("data_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--db", type=click.Path(exists=True), help="A built full network, to copy.")
@click.option("--seconds", type=click.IntRange(10, 600), default=120, show_default=True)
@click.option("--workers", type=click.IntRange(1, 16), default=1, show_default=True)
def main(data_dir: Path, db: str | None, seconds: int, workers: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        database, sources = Path(folder, "lkb.db"), data_dir / "sources"
        if db:
            shutil.copy(db, database)
        else:
            lkb.build(database, sources_dir=sources, offline=True)
        # Leaving a source out changes the content, which shows when the server has the new file.
        rebuild = [sys.executable, "-m", "lkb", "build", "--offline", "--without", "wiktionary"]
        rebuild += ["--db", str(database), "--sources-dir", str(sources)]
        requests, contents = list(mixed_requests(data_dir)), set()
        with (
            serving("lkb", "serve", "--db", database, "--workers", workers) as server,
            ThreadPoolExecutor(2) as pool,
        ):
            server.wait_until_idle()
            loading = pool.submit(load, server, requests, Path(folder, "requests"), seconds)
            start, building = time.monotonic(), None
            while not loading.done():
                time.sleep(5)
                elapsed = time.monotonic() - start
                if not building and elapsed > seconds / 3:
                    building = pool.submit(subprocess.run, rebuild, capture_output=True, check=True)
                content = httpx.get(f"{server.url}/health", timeout=60).json()["content_id"]
                contents.add(content)
                click.echo(f"{elapsed:4.0f} s  {server.megabytes():5.0f} MB  database {content}")
            outcome = loading.result()
    click.echo(
        f"{outcome['requests']:,} requests, {outcome['failed']} failed, "
        f"{outcome['late']} took over a minute; "
        f"median {outcome['median_ms']} ms, 99th percentile {outcome['p99_ms']} ms"
    )
    if building:
        building.result()
    if outcome["failed"] or outcome["late"]:
        raise click.ClickException("some requests failed or were late")
    if len(contents) != 2:
        raise click.ClickException("the new database was not seen; was the build done in time?")


if __name__ == "__main__":
    main()
