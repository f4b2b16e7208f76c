"""Writes docs/reference/python-api.md from the public names and their docstrings.

    python scripts/write_reference.py

Signatures and fields are read from the source, so the page is the same under every Python.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Any

import evoleven
from evoleven.base.records import Record

PAGE = Path(__file__).parents[1] / "docs/reference/python-api.md"
WIDTH = 100
OPENING = """# Python API

Every public name, with its docstring. `python scripts/write_reference.py` writes this page, so
change the docstrings and not the page. For the commands, see `evoleven --help`."""


def reference() -> str:
    return "\n\n".join([OPENING, *_module(evoleven, "evoleven")]) + "\n"


def _module(module: ModuleType, path: str) -> Iterator[str]:
    named = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
    inner = {name: it for name, it in named.items() if inspect.ismodule(it)}
    defined = {name: it for name, it in named.items() if _is_defined(it)}
    # The word keeps `Tournament` and `tournament` at different anchors.
    headings = {
        name: "class " * inspect.isclass(it) + f"{path}.{name}" for name, it in defined.items()
    }
    yield f"## {path}"
    if module is not evoleven:
        yield _prose(module.__doc__)
    links = (f"[`{name}`](#{_anchor(it)})" for name, it in headings.items())
    yield textwrap.fill(", ".join(links), WIDTH, break_long_words=False, break_on_hyphens=False)
    if others := [name for name in named if name not in inner | defined]:
        yield _code([_constant(name, named[name]) for name in others])
    for name, it in defined.items():
        yield f"### {headings[name]}"
        yield from _class(it, name) if inspect.isclass(it) else _function(_parsed(it)[0], name)
    for name, it in inner.items():
        yield from _module(it, f"{path}.{name}")


def _anchor(heading: str) -> str:
    return heading.replace(".", "").replace(" ", "-").lower()


def _is_defined(it: Any) -> bool:
    return inspect.isclass(it) or inspect.isfunction(inspect.unwrap(it))


def _constant(name: str, value: Any) -> str:
    return name if name == "__version__" else f"{name} = {value!r}"


def _parsed(it: Any) -> tuple[Any, list[str]]:
    source = textwrap.dedent(inspect.getsource(it))
    return ast.parse(source).body[0], source.splitlines()


def _code(lines: list[str]) -> str:
    return "\n".join(["```text", *lines, "```"])


def _prose(docstring: str | None) -> str:
    return re.sub(r"docs/([\w/-]+\.md)", r"[\1](../\1)", inspect.cleandoc(docstring or ""))


def _signature(node: Any, name: str) -> str:
    arguments = _arguments(node.args)
    result = f" -> {ast.unparse(node.returns)}".removesuffix(" -> None") if node.returns else ""
    line = f"{name}({', '.join(arguments)}){result}"
    if len(line) <= WIDTH:
        return line
    return "\n".join([f"{name}(", *(f"    {each}," for each in arguments), f"){result}"])


def _arguments(given: ast.arguments) -> list[str]:
    def shown(argument: ast.arg, default: ast.expr | None) -> str:
        return ast.unparse(argument) + (f" = {ast.unparse(default)}" if default else "")

    positional = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
    parts = [each for each in map(shown, positional, defaults) if each not in ("self", "cls")]
    if given.vararg or given.kwonlyargs:
        parts.append("*" + (ast.unparse(given.vararg) if given.vararg else ""))
    parts += map(shown, given.kwonlyargs, given.kw_defaults)
    return parts + ([f"**{ast.unparse(given.kwarg)}"] if given.kwarg else [])


def _function(node: Any, name: str) -> Iterator[str]:
    yield _code([_signature(node, name)])
    if docstring := ast.get_docstring(node):
        yield _prose(docstring)


def _class(kind: type, name: str) -> Iterator[str]:
    """Its docstring, then its constructor, fields and methods, inherited ones included."""
    ours = [each for each in kind.__mro__ if each.__module__.startswith("evoleven")]
    parsed = [_parsed(each) for each in ours]
    if docstring := ast.get_docstring(parsed[0][0]):
        yield _prose(docstring)
    if issubclass(kind, Record):  # most of its fields are the mind's own business
        yield "Your functions may use [these fields](../guides/adding-your-own-code.md#the-world)."
        return
    members: dict[str, str] = {}
    for node, lines in parsed:
        for member in node.body:
            for member_name, text in _member(member, lines, name):
                members.setdefault(member_name, text)
    if members:
        yield _code(list(members.values()))


def _member(node: Any, lines: list[str], owner: str) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.AnnAssign | ast.Assign):
        name = ast.unparse(node.target if isinstance(node, ast.AnnAssign) else node.targets[0])
        if not name.startswith("_") and name != "model_config":
            above = takewhile(
                lambda line: line.lstrip().startswith("#"), lines[node.lineno - 2 :: -1]
            )
            written = "\n".join([*[*above][::-1], *lines[node.lineno - 1 : node.end_lineno]])
            plain = re.sub(
                r" = [fF]ield\(.*?\)(?=  #|$)|  # (type|noqa):.*", "", written, flags=re.S
            )
            yield name, textwrap.dedent(plain)
    elif isinstance(node, ast.FunctionDef) and (node.name == "__init__" or node.name[0] != "_"):
        heading = _signature(node, owner if node.name == "__init__" else node.name)
        if any(ast.unparse(each).endswith("property") for each in node.decorator_list):
            heading = heading.replace("() ->", ":", 1)
        words = textwrap.indent(ast.get_docstring(node) or "", "    ")
        yield node.name, f"{heading}\n{words}".rstrip()


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
