"""The other search formats and the thesaurus, each in the program that reads it."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

from lkb.exports import export
from tests.support import require

DOCUMENTS = [
    "Automóveis usados",
    "Vagão antigo",
    "Carro de mão",
    "Bólide novo",
    "Novo motor de bólide",
    "Copo d'água",
]


@pytest.fixture
def exported(edited_kb, tmp_path):
    edited_kb.add("copinho", "synonym", "copo d'água")

    def write(format, name="rules"):
        export(edited_kb, format, tmp_path / name, min_confidence=0)
        return tmp_path / name

    return write


def check_searches(search):
    assert {0, 1, 2, 3} == search("carros") == search("Carro")
    assert search("automóvel") == {0, 2}, "rules must not chain"
    assert search("carro usados") == {0}
    assert search("copinho") == {5}


@pytest.fixture
def psql():
    """A server of the test's own, on a socket in its own folder."""
    programs = next(iter(Path("/usr/lib/postgresql").glob("*/bin")), None)
    require(programs, "Debian's postgresql")
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments, **options):
            command = [programs / program, *arguments]
            return subprocess.run(command, user=user, cwd=folder, check=True, text=True, **options)

        run("initdb", "-D", "data", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        run("pg_ctl", "-D", "data", "-l", "log", "-o", f"-k {folder} -h '' -F", "start")
        try:
            options = ("-XqAt", "-v", "ON_ERROR_STOP=1", "-h", folder, "postgres")
            yield lambda sql: run("psql", *options, input=sql, stdout=subprocess.PIPE).stdout
        finally:
            run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


def test_postgresql(exported, psql):
    script = exported("postgresql").read_text(encoding="utf-8")
    rows = ", ".join(f"({n}, $${text}$$)" for n, text in enumerate(DOCUMENTS))
    psql(f"{script}{script}CREATE TABLE items (id, title) AS VALUES {rows};")

    def search(query):
        match = f"to_tsvector('portuguese', title) @@ lkb_tsquery($${query}$$)"
        return set(map(int, psql(f"SELECT id FROM items WHERE {match}").split()))

    check_searches(search)
    assert search("") == search("de") == search("x' & !(") == set()


@pytest.fixture
def meilisearch(tmp_path):
    require(shutil.which("meilisearch"), "conda-forge's meilisearch")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = ["meilisearch", "--http-addr", address, "--no-analytics", "--log-level", "ERROR"]
    with (
        subprocess.Popen(command, cwd=tmp_path) as server,
        httpx.Client(base_url=f"http://{address}", trust_env=False) as client,
    ):
        try:
            wait_until(lambda: client.get("/health").is_success)
            yield client
        finally:
            server.kill()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if condition():
                return
        time.sleep(0.1)
    pytest.fail("Meilisearch did not finish")


def test_a_spelling_without_accents_has_the_word_s_plural(real_kb, tmp_path):
    export(real_kb, "meilisearch", tmp_path / "rules", vocabulary=["automovel", "carro"])
    rules = (tmp_path / "rules").read_text(encoding="utf-8")
    assert "automoveis" in rules and "automovéis" not in rules


def test_meilisearch(exported, meilisearch):
    synonyms = json.loads(exported("meilisearch").read_bytes())
    documents = [{"id": n, "title": text} for n, text in enumerate(DOCUMENTS)]
    meilisearch.put("/indexes/items/settings/synonyms", json=synonyms).raise_for_status()
    meilisearch.post("/indexes/items/documents", json=documents).raise_for_status()
    wait_until(lambda: len(meilisearch.get("/tasks?statuses=succeeded").json()["results"]) == 2)

    def search(query):
        reply = meilisearch.post(
            "/indexes/items/search", json={"q": query, "matchingStrategy": "all"}
        )
        return {hit["id"] for hit in reply.json()["hits"]}

    check_searches(search)


def test_typesense_gets_a_synonym_set_of_one_way_items(exported):
    """No server is packaged, so this follows the schema of PUT /synonym_sets/NAME."""
    items = json.loads(exported("typesense").read_bytes())["items"]
    assert {tuple(item) for item in items} == {("id", "root", "synonyms")}
    assert len({item["id"] for item in items}) == len(items)
    found = {item["root"]: item["synonyms"] for item in items}
    assert "automóveis" in found["carros"] and "vagão" not in found["automóvel"]


def test_mythes_finds_every_entry_with_its_senses_apart(exported, tmp_path):
    require(shutil.which("g++") and Path("/usr/include/mythes.hxx").exists(), "libmythes-dev")
    source, program = Path(__file__).with_name("mythes_lookup.cxx"), tmp_path / "lookup"
    subprocess.run(["g++", source, "-o", program, "-lmythes-1.2"], check=True)
    data = exported("mythes", "th.dat")
    index = data.with_suffix(".idx").read_text(encoding="utf-8").splitlines()
    words = [line.partition("|")[0] for line in index[2:]]
    lines = subprocess.check_output(
        [program, data.with_suffix(".idx"), data, *words], encoding="utf-8"
    ).splitlines()
    assert {line.partition("|")[0] for line in lines} == set(words) >= {"projecto", "ônibus"}
    assert [line for line in lines if line.startswith("jantar|")] == ["jantar|ceia", "jantar|cear"]
    with ZipFile(exported("mythes", "th.oxt")) as extension:
        assert extension.read("th_lkb.dat") == data.read_bytes()
