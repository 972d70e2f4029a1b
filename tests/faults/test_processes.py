"""Signals, standard streams and locales, which only a real process has."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
# An export that is interrupted as it ends, inside a library that meets this as `reaction`.
STOPPED_EXPORT = """
import os, signal, time
import lkb.cli.process
from lkb.cli import main

def interrupted(_descriptor):
    try:
        signal.raise_signal({number})
    except KeyboardInterrupt:
        {reaction}

signal.signal(signal.SIGINT, signal.default_int_handler)
os.fsync = interrupted
main()
"""


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], **PIPES | options, timeout=120)


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("reaction", ["raise", "raise ImportError('initialization failed')"])
def test_a_stopped_command_tidies_up_and_ends_by_its_signal(tiny_db, tmp_path, number, reaction):
    script = STOPPED_EXPORT.format(number=int(number), reaction=reaction)
    done = python("-c", script, "--db", tiny_db, "export", "csv", tmp_path / "out.csv")
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (-number, b"", [])


@posix
def test_a_command_that_swallows_ctrl_c_is_killed(tiny_db, tmp_path):
    script = STOPPED_EXPORT.format(number=int(signal.SIGINT), reaction="time.sleep(600)")
    script = script.replace("main()", "lkb.cli.process._SECONDS_TO_TIDY_UP = 0.01; main()")
    done = python("-c", script, "--db", tiny_db, "export", "csv", tmp_path / "out.csv")
    assert done.returncode == -signal.SIGINT and not (tmp_path / "out.csv").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("command", ["related carro", "related carro --format json", "--help"])
def test_a_full_standard_output_is_one_line(tiny_db, command):
    with Path("/dev/full").open("w") as full:
        done = python("-m", "lkb", "--db", tiny_db, *command.split(), stdout=full)
    assert (done.returncode, done.stderr) == (1, b"Error: No space left on device\n")


def test_output_and_edits_are_utf_8_with_lf_in_any_locale(own_db):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    options = {"env": os.environ | plain | {"PYTHONIOENCODING": "cp1252"}, "check": True}
    command = "-X", "warn_default_encoding", "-W", "error::EncodingWarning", "-m", "lkb"
    glossary = "termo,sinónimo\nbólide,carro\n".encode()
    python(*command, "--db", own_db, "import", "-", input=glossary, **options)
    done = python(*command, "--db", own_db, "related", "carro", "--format", "json", **options)
    assert json.loads(done.stdout)[0]["word"] == "bólide" and b"\r" not in done.stdout


def test_a_network_and_a_model_cross_to_a_spawned_process(tiny_db):
    script = (
        "import lkb, multiprocessing, sts, sys; kb = lkb.open(sys.argv[1])\n"
        "with multiprocessing.get_context('spawn').Pool(1) as pool:\n"
        "    assert pool.apply(kb.synonyms, ['carro']) == kb.synonyms('carro')\n"
        "    score = sts.load('jaccard+', kb).score\n"
        "    assert pool.apply(score, ['carro', 'veículo']) == score('carro', 'veículo')"
    )
    assert python("-c", script, tiny_db).stderr == b""
