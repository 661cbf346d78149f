"""Every public name, argument, default and command-line flag of release 0.1.0 still exists."""

import json

import pytest

from released import interface
from released.stored_files import DATA

RELEASED = json.loads((DATA / "interface.json").read_text(encoding="utf-8"))
PREFIX = "python -m "


def missing(name, facts):
    return [f"{name}: {fact}" for fact in RELEASED[name] if fact not in facts]


def test_python_names_keep_their_arguments():
    names = [name for name in RELEASED if not name.startswith(PREFIX)]
    assert [fact for name in names for fact in missing(name, interface.facts_about(name))] == []


@pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")
@pytest.mark.parametrize("command", [name for name in RELEASED if name.startswith(PREFIX)])
def test_command_line_keeps_its_flags(command):
    assert missing(command, interface.facts_about_command_line(command.removeprefix(PREFIX))) == []
