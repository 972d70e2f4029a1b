"""Downloads, against a server and a package folder of the test's own."""

import gzip
import hashlib
import os
import socket
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec

import pytest

from lkb.errors import InputError
from lkb.sources import transfer
from lkb.sources.catalogue import Download, catalogue
from lkb.sources.gather import Missing, gather
from tests.sources.samples import WIKCIONARIO, parsed_source, put, triples
from tests.support import TINY_SOURCES

TEP = "/tep/base_tep2.txt"
TEP_CONTENT = (TINY_SOURCES / TEP[1:]).read_bytes()


def sha256(content):
    return hashlib.sha256(content).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """Gives the server's planned replies in turn, and after them the small network's files."""

    def do_GET(self):
        self.server.requests.append(self.path)
        reply = self.server.plan.pop(0) if self.server.plan else None
        if reply == "silence":
            self.server.closing.wait()
        elif isinstance(reply, int):
            self.send_error(reply)
        else:
            body = (
                reply if isinstance(reply, bytes) else (TINY_SOURCES / self.path[1:]).read_bytes()
            )
            self.send_response(200)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body[:10] if reply == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def _small_catalogue_with_no_outside_address(monkeypatch, tmp_path):
    monkeypatch.setenv("LKB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("LKB_MIRROR", raising=False)
    monkeypatch.setattr(transfer, "PAUSES", (0, 0))
    for name, source in catalogue().items():
        paths = (TINY_SOURCES / source.folder / file.name for file in source.downloads)
        files = tuple(
            Download(path.name, path.stat().st_size, sha256(path.read_bytes()))
            for path in paths
            if path.exists()
        )
        small = source._replace(addresses=(), installed=(), downloads=files or source.downloads)
        monkeypatch.setitem(catalogue(), name, small)


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.requests, http.plan, http.closing = [], [], threading.Event()
        http.url = f"http://127.0.0.1:{http.server_port}"
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield http
        http.closing.set()
        http.shutdown()


@pytest.fixture
def mirror(server, monkeypatch):
    monkeypatch.setenv("LKB_MIRROR", server.url + "/")
    return server


def fetched(name, *addresses):
    catalogue()[name] = catalogue()[name]._replace(addresses=addresses)
    return gather([name])[name]


def kept(tmp_path):
    paths = (tmp_path / "cache").rglob("*")
    return sorted(path.name for path in paths if path.is_file() and path.name != ".lock")


def test_sources_are_fetched_once_and_then_work_offline(mirror, capsys):
    names = ["papel", "own-pt", "mythes"]
    found = gather(names, show_progress=True)
    printed = capsys.readouterr()
    assert (printed.out, printed.err.strip()) == (
        "",
        "Downloading papel, own-pt, wordnet-3.0, mythes-pt-br, mythes-pt-pt",
    )
    expected = gather(names, TINY_SOURCES, offline=True)
    for result in (found, gather(names), gather(names, offline=True)):
        assert {name: triples(result[name]) for name in result} == {
            name: triples(expected[name]) for name in expected
        }
    assert len(mirror.requests) == len(set(mirror.requests)) == 13


def test_nothing_is_fetched_offline_or_over_the_users_own_file(mirror, tmp_path):
    assert isinstance(gather(["tep"], offline=True)["tep"], Missing)
    put(tmp_path / "cache/sources", TEP[1:], "1. [Verbo] {ir, andar}")
    assert fetched("tep").words == ["ir", "andar"]
    assert not mirror.requests


def test_passing_failures_are_retried(mirror):
    mirror.plan += [503, "cut"]
    assert fetched("tep").rows_read == 21
    assert mirror.requests == [TEP] * 3


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        ([404], "HTTP 404"),
        ([500] * 3, "HTTP 500"),
        (["cut"] * 3, "cut short"),
        ([TEP_CONTENT[:-5]] * 3, "cut short"),
        ([TEP_CONTENT.replace(b"carro", b"barro")], "wrong checksum"),
        ([TEP_CONTENT * 2], "larger than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_download_is_named_and_leaves_nothing(mirror, tmp_path, plan, reason):
    mirror.plan += plan
    assert reason in fetched("tep").reason
    assert len(mirror.requests) == len(plan)
    assert kept(tmp_path) == []


def test_a_source_with_one_file_short_is_missing_and_then_resumed(mirror):
    mirror.plan += [None, 404]
    assert "HTTP 404" in fetched("papel").reason
    assert isinstance(gather(["papel"], offline=True)["papel"], Missing)
    assert fetched("papel").rows_read == 39
    assert len(mirror.requests) == 6


def test_a_damaged_cache_is_replaced(mirror, tmp_path):
    put(tmp_path / "cache/downloads", TEP[1:], TEP_CONTENT[:50])
    assert fetched("tep").rows_read == 21
    assert kept(tmp_path) == ["base_tep2.txt"]


def test_a_sources_only_file_may_have_another_name_at_its_host(server, tmp_path):
    server.plan += [TEP_CONTENT]
    assert fetched("tep", server.url + "/renamed.txt").rows_read == 21
    assert kept(tmp_path) == ["base_tep2.txt"]


def test_a_silent_host_is_given_up_on_once(server, monkeypatch):
    monkeypatch.setattr(transfer, "READ_SECONDS", 0.2)
    server.plan += ["silence"] * 9
    assert "no answer" in fetched("tep", server.url + TEP, server.url + "/other/{name}").reason
    assert server.requests == [TEP]


def test_a_host_that_has_answered_is_retried_after_a_timeout(mirror, monkeypatch):
    monkeypatch.setattr(transfer, "READ_SECONDS", 0.5)
    mirror.plan += [None, "silence"]
    found = gather(["papel", "tep", "own-pt"])
    assert not [name for name, result in found.items() if isinstance(result, Missing)]
    assert len(mirror.requests) == len(set(mirror.requests)) + 1


def test_the_next_address_is_tried_and_may_be_a_zip(server, tmp_path):
    with zipfile.ZipFile(tmp_path / "tep.zip", "w") as archive:
        archive.writestr("../../outside/base_tep2.txt", TEP_CONTENT)
    server.plan += [(tmp_path / "tep.zip").read_bytes()]
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        refusing = f"http://name:secret@127.0.0.1:{not_listening.getsockname()[1]}{TEP}"
        reason = fetched("tep", refusing).reason
        assert "127.0.0.1" in reason
        assert "secret" not in reason
        assert fetched("tep", refusing, server.url + "/tep.zip").rows_read == 21
    assert kept(tmp_path) == ["base_tep2.txt"]
    assert not list(tmp_path.rglob("outside"))


def test_two_builds_at_once_share_one_download(mirror):
    with ThreadPoolExecutor(4) as pool:
        assert [found.rows_read for found in pool.map(fetched, ["papel"] * 4)] == [39] * 4
    assert len(mirror.requests) == 5


def test_a_file_with_no_checksum_must_be_whole_gzip(mirror):
    mirror.plan += [b"<html>Sign in</html>", gzip.compress(WIKCIONARIO.encode())]
    assert "not a gzip file" in fetched("wikcionario").reason
    assert "lar" in fetched("wikcionario").words


def test_a_cache_that_cannot_be_written_is_named(mirror, tmp_path):
    (tmp_path / "cache").write_text("a file, not a folder")
    assert "cannot write to" in fetched("tep").reason


def test_a_mirror_must_be_a_web_address(monkeypatch):
    monkeypatch.setenv("LKB_MIRROR", "my-server/sources")
    with pytest.raises(InputError, match="LKB_MIRROR"):
        fetched("tep")


@pytest.fixture
def packages(tmp_path, monkeypatch):
    """A folder that is pip's only source of packages."""
    folder = tmp_path / "packages"
    folder.mkdir()
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder


def make_wheel(folder):
    with zipfile.ZipFile(wheel := folder / "makers-1.0-py3-none-any.whl", "w") as archive:
        archive.writestr("makers/data/base_tep2.txt", TEP_CONTENT)
        archive.writestr("makers-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        archive.writestr(
            "makers-1.0.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: makers\nVersion: 1.0\n"
            "Requires-Python: <3\nRequires-Dist: absent\n",
        )
    return sha256(wheel.read_bytes())


@pytest.mark.parametrize("has_pip", [True, False])
def test_a_wheel_comes_through_the_users_pip(packages, tmp_path, monkeypatch, has_pip):
    if not has_pip:
        monkeypatch.setattr(transfer, "find_spec", lambda name: name != "pip" and find_spec(name))
    found = fetched("tep", f"pip:makers==1.0#{make_wheel(packages)}")
    assert triples(found) == triples(parsed_source("tep", TINY_SOURCES))
    assert kept(tmp_path) == ["base_tep2.txt"]


def test_another_wheel_of_the_same_name_is_refused(packages):
    make_wheel(packages)
    assert "wrong checksum" in fetched("tep", f"pip:makers==1.0#{'0' * 64}").reason


def test_a_source_package_is_never_run(packages, server, tmp_path):
    with zipfile.ZipFile(packages / "makers-1.0.zip", "w") as archive:
        archive.writestr("makers-1.0/setup.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert fetched("tep", f"pip:makers==1.0#{'0' * 64}", server.url + TEP).rows_read == 21
    assert not (tmp_path / "ran").exists()
