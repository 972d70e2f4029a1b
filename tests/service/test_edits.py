import pytest
from fastapi.testclient import TestClient

import lkb
from lkb.service.app import create_app
from lkb.service.settings import Settings

TOKEN = "a long secret"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PIX = {"a": "pix", "relation": "synonym", "b": "carro"}


def synonyms(client, word):
    return [row["word"] for row in client.get(f"/api/related?word={word}&relation=synonym").json()]


@pytest.fixture
def editor(make_client, own_db):
    return make_client(own_db, token=TOKEN)


@pytest.mark.parametrize("name", ["add", "block", "undo", "import"])
def test_without_a_token_there_are_no_edit_routes(client, name):
    reply = client.post(f"/api/{name}", json=PIX, headers={"Authorization": "Bearer "})
    assert reply.status_code == 404
    assert "read-only" in reply.json()["detail"]
    assert f"/api/{name}" not in client.get("/openapi.json").json()["paths"]


def test_an_edit_needs_the_token(editor):
    for header in (b"", b"Bearer", b"Bearer wrong", TOKEN.encode(), "Bearer ç".encode()):
        reply = editor.post("/api/add", json=PIX, headers={"Authorization": header})
        assert reply.status_code == 401
    assert editor.get("/api/add", params=PIX, headers=BEARER).status_code == 405
    assert editor.get("/api/edits").json() == []
    assert TOKEN not in editor.get("/api/service").text


def test_add_block_and_undo(editor):
    [added] = editor.post("/api/add", json=PIX, headers=BEARER).json()
    assert synonyms(editor, "pix") == ["carro"]
    editor.post("/api/block", json=PIX | {"a": "vagão"}, headers=BEARER).raise_for_status()
    assert "vagão" not in synonyms(editor, "carro")
    editor.post("/api/undo", headers=BEARER).raise_for_status()
    assert "vagão" in synonyms(editor, "carro")
    assert editor.post("/api/undo", json={"ids": [added["id"]]}, headers=BEARER).json() == [added]
    assert editor.get("/api/edits").json() == []


def test_a_glossary_is_imported_whole_or_not_at_all(editor):
    rows = "palavra;relação;outra\nbólide;synonym;carro\n"
    reply = editor.post("/api/import", content=rows + ";synonym;pix\n", headers=BEARER)
    assert reply.json()["detail"].startswith("upload, line 3")
    assert editor.get("/api/edits").json() == []
    editor.post("/api/import", content=rows, headers=BEARER).raise_for_status()
    assert synonyms(editor, "bólide") == ["carro"]


def test_a_damaged_database_is_reported_without_its_path(make_client, own_db, tmp_path):
    client = make_client(own_db)
    (damaged := tmp_path / "damaged").write_text("not a database")
    good = own_db.rename(tmp_path / "good")
    damaged.rename(own_db)
    for address in ("/health", "/api/related?word=carro"):
        reply = client.get(address)
        assert reply.status_code == 503
        assert tmp_path.name not in reply.text
    good.replace(own_db)
    assert client.get("/health").json()["content_id"] == lkb.open(own_db).content_id


def test_a_repeated_look_up_follows_an_edit_made_elsewhere(make_client, own_db):
    client = make_client(own_db)
    assert synonyms(client, "carro") == synonyms(client, "carro") != []
    lkb.open(own_db).add(**PIX)
    assert "pix" in synonyms(client, "carro")


@pytest.mark.parametrize(
    ("settings", "address", "headers"),
    [
        ({"hosts": []}, "127.0.0.1", {}),
        ({"hosts": ["localhost", "lkb.example.org"]}, "127.0.0.1", {}),
        ({}, "192.0.2.7", {}),
        ({}, "127.0.0.1", {"X-Forwarded-For": "192.0.2.7"}),
    ],
    ids=["any host", "a public name", "another machine", "a proxy"],
)
@pytest.mark.parametrize("token", [TOKEN, None])
def test_beyond_loopback_the_edits_need_the_token(own_db, token, settings, address, headers):
    lkb.open(own_db).add(**PIX)
    app = create_app(Settings(own_db, token=token, **settings))
    client = TestClient(app, base_url="http://localhost", client=(address, 1), headers=headers)
    assert client.get("/api/edits").status_code == 401
    assert client.get("/api/edits", headers={"Authorization": "Bearer wrong"}).status_code == 401
    reply = client.get("/api/edits", headers=BEARER)
    assert (reply.status_code, "pix" in reply.text) == ((200, True) if token else (401, False))
