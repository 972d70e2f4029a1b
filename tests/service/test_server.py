"""The real command, with two workers and their engines."""

import re
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import httpx
import psutil
import pytest
from click.testing import CliRunner

import lkb
from lkb.cli import main
from lkb.service.limits import HEADER_BYTES
from tests.support import TINY_SOURCES, survivors

LARGE_BATCH = {"pairs": [["carro", "viatura"]] * 100}
ADDRESSES = [
    "api/related?word=carro",
    "api/path?a=carro&b=viatura",
    "api/sts/score?a=um carro&b=um automóvel",
]


@pytest.fixture(scope="module")
def database(tiny_db, tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "lkb.db"
    path.write_bytes(tiny_db.read_bytes())
    return path


@pytest.fixture(scope="module")
def server(run_server, database):
    with run_server(database, "--workers", "2", "--model", "cosine+") as running:
        yield running
        family = psutil.Process(running.process.pid).children(recursive=True)
    assert running.process.returncode == 0
    assert survivors(family) == []


@pytest.fixture
def http(server):
    # A new connection for each request, so that both workers get some.
    headers = {"Connection": "close"}
    with httpx.Client(base_url=server.url, headers=headers, timeout=120) as client:
        yield client


def connect(server):
    url = httpx.URL(server.url)
    return socket.create_connection((url.host, url.port), timeout=60)


def engines(server):
    family = psutil.Process(server.process.pid).children(recursive=True)
    return [process for process in family if "LokyProcess" in " ".join(process.cmdline())]


def test_it_listens_on_loopback_and_checks_the_host(server, http):
    assert server.url.startswith("http://127.0.0.1:")
    assert http.get("health", headers={"Host": "example.org"}).status_code == 400


def test_accents_may_be_sent_as_curl_sends_them(server):
    with connect(server) as connection:
        head = "GET /api/lemmas?word=cães HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.makefile("rb").read().decode().endswith('[{"lemma":"cão"}]')


def test_endless_headers_are_cut_off(server):
    with connect(server) as connection, pytest.raises(ConnectionError):
        connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nLong: ")
        for _ in range(500):
            connection.sendall(b"a" * 65536)


def test_a_body_is_read_after_an_offer_of_http2(http):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    reply = http.post("api/lemmas", json={"words": ["cães"]}, headers=offer)
    assert reply.json() == [[{"lemma": "cão"}]]


@pytest.mark.parametrize(("size", "status"), [(HEADER_BYTES - 1000, 200), (3 * HEADER_BYTES, 431)])
def test_the_limit_on_a_head(http, size, status):
    assert http.get("health", headers={"Long": "a" * size}).status_code == status


def test_metrics_count_the_requests_of_all_workers(http):
    for _ in range(20):
        http.get("api/between?a=carro&b=viatura")
    counted = r'lkb_request_seconds_count{method="GET",route="/api/between",status="200"} (\S+)'
    assert re.findall(counted, http.get("metrics").text) == ["20.0"]


def test_errors_of_an_engine_reach_the_client(http):
    reply = http.post("api/path", json=LARGE_BATCH | {"graph": "none"})
    assert reply.status_code == 400
    assert "no graph 'none'" in reply.json()["detail"]


def test_engines_that_die_are_replaced(server, http):
    before = http.post("api/between", json=LARGE_BATCH).json()
    killed = engines(server)
    assert len(killed) == 2
    for engine in killed:
        engine.suspend()  # So that the batches are surely in the pools when the engines die.
    with ThreadPoolExecutor(4) as pool:
        sent = [pool.submit(http.post, "api/between", json=LARGE_BATCH) for _ in range(4)]
        assert not wait(sent, timeout=0.3).done
        for engine in killed:
            engine.kill()
        assert http.post("api/between", json=LARGE_BATCH).json() == before
        assert [reply.result().json() for reply in sent] == [before] * 4
    assert survivors(killed) == []
    assert http.get(ADDRESSES[0]).json()


def test_ctrl_c_stops_it_without_a_word(run_server, database):
    with run_server(database) as server:
        main = psutil.Process(server.process.pid)
        family = [main, *main.children(recursive=True)]
        for process in family:  # As a terminal does.
            process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
        assert survivors(family) == []
        assert server.process.stderr.read() == ""


def test_nothing_outlives_a_killed_server(run_server, database):
    with run_server(database) as server:
        httpx.post(server.url + "api/between", json=LARGE_BATCH, timeout=60).raise_for_status()
        family = psutil.Process(server.process.pid).children(recursive=True)
        assert engines(server)
        server.process.kill()
        assert survivors(family) == []
        with pytest.raises(ConnectionRefusedError):
            connect(server)


def test_an_edit_and_a_rebuild_are_picked_up_under_load(http, database):
    done = threading.Event()

    def ask(address):
        statuses = set()
        while not statuses or not done.wait(0.02):
            statuses.add(http.get(address).status_code)
        return statuses

    with ThreadPoolExecutor() as pool:
        asking = pool.map(ask, ADDRESSES)
        try:
            lkb.open(database).add("bólide", "synonym", "carro")
            assert http.get("api/distance?a=bólide&b=carro").json()[0]["distance"] == 1
            lkb.build(database, sources_dir=TINY_SOURCES, offline=True, without=["tep"])
            for _ in range(6):
                assert "tep" not in http.get("api/service").json()["graphs"]
                assert "tep" not in {row["graph"] for row in http.get("api/stats").json()}
                assert http.get("api/related?word=bólide").json()[0]["word"] == "carro"
        finally:
            done.set()
        assert list(asking) == [{200}] * len(ADDRESSES)


def test_what_cannot_be_served_is_said_at_the_start(server, database, tmp_path):
    for options, said in [
        (["--db", tmp_path / "none.db"], "lkb build"),
        (["--port", httpx.URL(server.url).port], "cannot listen"),
        (["--token", "short"], "at least 8"),
        (["--model", tmp_path / "none"], "no model"),
    ]:
        words = ["serve", "--db", database, "--port", 0, *options]
        result = CliRunner().invoke(main, list(map(str, words)))
        assert result.exit_code == 1
        assert said in result.stderr
