"""Writes docs/api.md from the code: `python docs/make_api.py`."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from pathlib import Path

PAGE = Path(__file__).with_name("api.md")
HEAD = """# Python API

Generated from the code by `python docs/make_api.py`. [Reference](reference.md) pairs each command
with its call, and links to pages with examples. `StrPath` is a string or a path.
"""
# With no names, a module's `__all__`.
MODULES = {
    "lkb": "",
    "lkb.exports": "export Exported",
    "lkb.io.tables.read": "TableOptions Preview",
    "sts": "",
    "sts.datasets.pair_files": "preview_pairs",
}
WIDTH = 100


def _is_public_method(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef) or node.name.startswith("_"):
        return False
    return ast.get_docstring(node) is not None


def _signature(name: str, node: ast.FunctionDef) -> str:
    """Read from the source, as evaluated annotations print differently in each Python."""
    returns = f" -> {ast.unparse(node.returns)}" if node.returns and node.name != "__init__" else ""
    if any(ast.unparse(mark).endswith("property") for mark in node.decorator_list):
        return name + returns.replace(" ->", ":").replace("'", "")
    node.args.args = [arg for arg in node.args.args if arg.arg not in ("self", "cls")]
    for arg in ast.walk(node.args):
        if isinstance(arg, ast.arg) and isinstance(arg.annotation, ast.Constant):
            arg.annotation = ast.Name(str(arg.annotation.value))
    parameters = re.split(r", (?=[*/]|\w+:)", ast.unparse(node.args).replace("=", " = "))
    line = f"{name}({', '.join(parameters)})" + (returns := returns.replace("'", ""))
    if len(line) <= WIDTH:
        return line
    return f"{name}(\n" + "".join(f"    {each},\n" for each in parameters) + f"){returns}"


def _function(name: str, node: ast.FunctionDef) -> Iterator[str]:
    yield f"```py\n{_signature(name, node)}\n```"
    yield ast.get_docstring(node) or ""


def _fields(node: ast.ClassDef) -> Iterator[str]:
    for item, after in pairwise([*node.body, None]):
        if isinstance(item, ast.AnnAssign) and not ast.unparse(item.target).startswith("_"):
            described = isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
            text = " " + " ".join(after.value.value.split()) if described else ""
            kind = ast.unparse(item.annotation).replace("'", "")
            yield f"- `{ast.unparse(item.target)}: {kind}`{text}"


def _definition(thing: object) -> ast.stmt:
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def _class(name: str, kind: type) -> Iterator[str]:
    ours = [base for base in kind.__mro__ if base.__module__.split(".")[0] in ("lkb", "sts")]
    # An error's parents have sections of their own.
    nodes = [_definition(base) for base in (ours[:1] if issubclass(kind, Exception) else ours)]
    members = {m.name: m for node in nodes[::-1] for m in node.body if hasattr(m, "name")}
    yield ast.get_docstring(nodes[0]) or ""
    if "__init__" in members:
        yield from _function(name, members["__init__"])
    yield "\n".join(line for node in nodes[::-1] for line in _fields(node))
    for method in filter(_is_public_method, members.values()):
        yield f"#### `{name}.{method.name}`"
        yield from _function(method.name, method)


def _sections() -> Iterator[str]:
    yield HEAD.strip()
    for module_name, names in MODULES.items():
        module = import_module(module_name)
        yield f"## `{module_name}`"
        # Functions first, as they are where a program starts.
        for name in sorted(names.split() or module.__all__, key=lambda n: (n[0].isupper(), n)):
            yield f"### `{module_name}.{name}`"
            thing = inspect.unwrap(getattr(module, name))
            if inspect.isclass(thing):
                yield from _class(name, thing)
            else:
                yield from _function(name, _definition(thing))


def page() -> str:
    return "\n\n".join(filter(None, _sections())) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
