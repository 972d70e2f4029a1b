"""The manual stays true: its examples run, its links lead somewhere, and it names every command."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import click
import pytest

import lkb.cli
import sts.cli
from tests.support import ROOT, require

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("data/**/*.md")])
EXAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
OPTIONAL = {
    "papers.md": "pt_core_news_md",
    "tutorial-training.md": "pt_core_news_md",
    "spacy.md": "pt_core_news_md",
    "scale.md": "distributed",
}


def text_of(page):
    return page.read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def as_script(page):
    """Return a page's examples as one program, so that they share their variables and files."""
    lines = ["import subprocess as _subprocess"]
    for language, code in EXAMPLE.findall(text_of(page)):
        shell = f"_subprocess.run(['bash', '-e', '-c', {code!r}], check=True)"
        lines.append(code if language == "python" else shell)
    return "\n".join(lines)


@pytest.mark.parametrize("page", [p for p in PAGES if EXAMPLE.search(text_of(p))], ids=name_of)
def test_the_examples_run(page, real_db, tmp_path):
    if module := OPTIONAL.get(page.name):
        require(find_spec(module), module)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    # As in a default install, no variable names the database. Edits stay beside the link.
    (data := tmp_path / "data" / "lkb-pt").mkdir(parents=True)
    (data / "lkb.db").symlink_to(real_db)
    (tmp_path / "page.py").write_text(as_script(page), encoding="utf-8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"XDG_DATA_HOME": str(data.parent), "PATH": path}
    del environment["LKB_DB"]
    done = subprocess.run(
        [sys.executable, "page.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", text_of(page), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_api_reference_is_current():
    generated = runpy.run_path(str(ROOT / "docs/make_api.py"))["page"]()
    assert text_of(ROOT / "docs/api.md") == generated, "run: python docs/make_api.py"


def test_the_readme_lists_every_page():
    readme = text_of(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if name_of(page) not in readme] == []


@pytest.mark.parametrize("group", [lkb.cli.main, sts.cli.main], ids=["lkb", "sts"])
def test_every_command_has_help_and_is_in_the_reference(group):
    reference, context = text_of(ROOT / "docs/reference.md"), click.Context(group)
    for name in group.list_commands(context):
        assert group.get_command(context, name).help
        assert f"`{group.name} {name}" in reference
