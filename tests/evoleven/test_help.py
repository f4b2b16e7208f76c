import re

from evoleven.cli import build_app


def paths(command, path=()):
    yield path
    for name, each in getattr(command, "commands", {}).items():
        yield from paths(each, (*path, name))


def test_no_help_shows_a_python_type(capsys):
    app = build_app()
    for path in paths(app):
        app([*path, "--help"], "evoleven", standalone_mode=False)
    shown = capsys.readouterr().out
    assert "--module FILE" in shown and "--server embedded|rcssserver" in shown
    assert not re.findall(r"<[a-z][^>]*>|list\[", shown)
