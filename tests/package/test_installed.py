import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, TINY_SOURCES, require


@pytest.mark.parametrize("origin", ["folder", "git"])
def test_an_installed_wheel_works_outside_the_checkout(origin, tmp_path):
    if origin == "git":
        require(shutil.which("git") and (ROOT / ".git").exists(), "a git checkout")
    site, project = tmp_path / "site", f"git+{ROOT.as_uri()}" if origin == "git" else ROOT
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--target", site, project]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site), "LKB_DB": "lkb.db"}
        options = {"cwd": tmp_path, "env": environment, "stdout": subprocess.PIPE, "check": True}
        return subprocess.run([sys.executable, *arguments], **options).stdout

    assert run("-c", "import lkb.paths; print(lkb.paths.DATA)").decode().startswith(str(site))
    run("-m", "lkb", "build", "--sources-dir", TINY_SOURCES, "--offline")
    assert (
        json.loads(run("-m", "lkb", "related", "avião", "--format", "json"))[0]["word"]
        == "aeronave"
    )
    pair = ("Ele comprou um carro.", "Ele comprou um automóvel.")
    assert json.loads(run("-m", "sts", "score", *pair, "--format", "json"))[0]["score"] > 4
    assert (site / "lkb/service/static/index.html").exists()
