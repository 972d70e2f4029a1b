"""Wrong input, and input past a limit, get a 4xx that says why."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lkb.service import limits, responses
from lkb.service.server import served_hosts

LONG_TEXT = "a" * (limits.TEXT_CHARACTERS + 1)


def refused(reply):
    return reply.status_code, reply.json()["detail"]


@pytest.mark.parametrize(
    ("address", "status", "said"),
    [
        ("related", 400, "word is required"),
        ("related?word=", 400, "word is required"),
        ("related?word=a&word=b", 400, "given twice"),
        ("related?word=carro&limt=2", 400, "unknown option 'limt'"),
        ("related?word=carro&db=other.db", 400, "unknown option 'db'"),
        ("related?word=carro&limit=-1", 400, "limit"),
        ("related?word=carro&limit=many", 400, "integer"),
        ("related?word=carro&relation=cousin", 400, "unknown relation"),
        ("related?word=carro&graph=none", 400, "redun2"),
        ("related?word=c%E3o", 400, "UTF-8"),
        ("related?word=" + "a" * 501, 413, "500"),
        ("related?word=" + "a" * 40_000, 414, "query string"),
        ("path?a=carro&b=gato&max=33", 413, "32"),
        ("distance?pairs=pairs.csv", 400, "unknown option 'pairs'"),
        (f"sts/score?a=x&b={LONG_TEXT}", 413, "5000"),
        ("sts/score?a=x&b=%20", 400, "empty"),
        ("sts/search?query=x", 400, "--index"),
        ("nothing", 404, "/docs"),
        ("sts/score/file", 405, "Not Allowed"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_wrong_address(client, address, status, said):
    got, detail = refused(client.get(f"/api/{address}"))
    assert got == status
    assert said in detail


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        (b"{", 400, "not JSON"),
        (b"[" * 100_000, 400, "not JSON"),
        (b'[["a", "b"]]', 400, '{"pairs": [...]}'),
        (b'{"pairs": "pairs.csv"}', 400, "list"),
        (b'{"pairs": [["a", "b"], ["c"]]}', 400, "pairs[1][1] is required"),
        (b'{"pairs": [["a", "b", "c"]]}', 400, "pairs[0]"),
        (b'{"pairs": [["a", 7]]}', 400, "string"),
        (b'{"pairs": [' + b'["a","b"],' * limits.BATCH_ITEMS + b'["a","b"]]}', 413, "10000"),
        (
            b'{"pairs": [], %s"max": 1}' % b"".join(b'"%d": 0, ' % n for n in range(99)),
            400,
            "unknown",
        ),
        (b" " * (limits.BODY_BYTES + 1), 413, "4 MB"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_wrong_body(client, body, status, said):
    got, detail = refused(client.post("/api/distance", content=body))
    assert got == status
    assert said in detail


def test_a_body_of_unstated_length_has_the_same_limit(client):
    chunks = (b" " * limits.MEGABYTE for _ in range(5))
    assert client.post("/api/distance", content=chunks).status_code == 413


def test_a_small_batch_cannot_ask_for_a_huge_answer(client, monkeypatch):
    monkeypatch.setattr(responses, "ANSWER_BYTES", 5000)
    assert client.post("/api/related", json={"words": ["carro"]}).status_code == 200
    assert client.post("/api/related", json={"words": ["carro"] * 100}).status_code == 413


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"a,b\n" + b"um gato,um carro\n" * (limits.BATCH_ITEMS + 1), "10,000 rows"),
        (f"a,b\num gato,{LONG_TEXT}\n".encode(), "upload, line 2"),
        (b"a,b," + b"c" * 4000 + b"\n" + b"um gato,um carro,\n" * 9000, "32 MB"),
    ],
    ids=["rows", "text", "names"],
)
def test_a_file_past_a_limit(client, content, said):
    status, detail = refused(client.post("/api/sts/score/file", content=content))
    assert status == 413
    assert said in detail


def test_a_packed_file_counts_at_its_full_size(client, monkeypatch):
    pairs = b"a,b\n" + b"um gato,um carro\n" * 1000
    workbook = client.post("/api/sts/score/file?format=xlsx", content=pairs).content
    assert client.post("/api/sts/score/file", content=gzip.compress(pairs)).status_code == 200
    monkeypatch.setattr(limits, "UNPACKED_BYTES", len(pairs) - 1)
    assert client.post("/api/sts/score/file", content=gzip.compress(pairs)).status_code == 413
    monkeypatch.setattr(limits, "UNPACKED_BYTES", len(workbook))
    assert client.post("/api/sts/score/file", content=workbook).status_code == 413


@given(st.sampled_from(["related", "path", "completions", "sts/explain"]), st.data())
def test_no_text_causes_a_server_error(client, name, data):
    fields = ["word"] if name in ("related", "completions") else ["a", "b"]
    asked = {field: data.draw(st.text(max_size=20)) for field in fields}
    assert client.get(f"/api/{name}", params=asked).status_code in (200, 400)


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:80", "LOCALHOST"])
def test_loopback_names_are_served(client, host):
    assert client.get("/health", headers={"Host": host}).json()["status"] == "ok"


@pytest.mark.parametrize("host", ["example.org", "localhost.example.org", "[", ""])
@pytest.mark.parametrize("address", ["/", "/api/stats", "/metrics"])
def test_other_names_are_not(client, address, host):
    status, detail = refused(client.get(address, headers={"Host": host}))
    assert status == 400
    assert "--allow-host" in detail


def test_beyond_loopback_names_are_checked_only_on_request():
    assert served_hosts("0.0.0.0", "0.0.0.0", []) == []
    assert "lkb.example.org" in served_hosts("0.0.0.0", "0.0.0.0", ["lkb.example.org"])
    assert "localhost" in served_hosts("127.0.0.1", "127.0.0.1", [])


def test_another_site_cannot_post(client):
    headers = {"Sec-Fetch-Site": "cross-site"}
    assert client.post("/api/related", json={"words": []}, headers=headers).status_code == 403
