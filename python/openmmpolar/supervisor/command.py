"""The command line of the supervisor."""

from __future__ import annotations

import argparse
import contextlib
import inspect
import re
import sys

from .parent import supervise
from .settings import RunInterrupted, SupervisorError

#: These are the keyword arguments of supervise(), which also has their defaults.
_OPTIONS = {
    "checkpointInterval": ("STEPS", "steps between checkpoints"),
    "trajectoryInterval": ("STEPS", "steps between DCD frames, or 0 for none"),
    "energyInterval": ("STEPS", "steps between CSV rows, or 0 for none"),
    "maxRetries": ("COUNT", "the most restarts in a row that reach no new checkpoint"),
    "retryDelay": ("SECONDS", "the wait before the first of those restarts; it doubles for each further one"),
    "hangTimeout": ("SECONDS", "so long without a finished step is a hang"),
    "setupTimeout": ("SECONDS", "the same, up to the end of the first step of a process or stage"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the arguments of ``python -m openmmpolar run``."""
    parser.add_argument("script", help="a Python file that defines createSimulation(stage)")
    parser.add_argument("directory", help="where output, checkpoints and the log go; a run in it is resumed")
    parser.add_argument("stages", nargs="+", type=_stage, metavar="NAME:STEPS", help="such as npt:50000 nvt:500000")
    for name, (metavar, text) in _OPTIONS.items():
        default = inspect.signature(supervise).parameters[name].default
        flag = "--" + re.sub("([A-Z])", r"-\1", name).lower()
        parser.add_argument(
            flag, dest=name, type=type(default), default=default, metavar=metavar, help=f"{text} (default: {default:g})"
        )


def _stage(text: str) -> tuple[str, int]:
    name, _, steps = text.partition(":")
    try:
        return name, int(steps)
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not a name and a number of steps, such as nvt:10000") from None


def report_interruption(stop: RunInterrupted) -> int:
    """Tells the user, and returns the exit status by which a shell knows the signal."""
    with contextlib.suppress(OSError):  # After SIGHUP the terminal is gone.
        print(stop, file=sys.stderr)
    return 128 + stop.signalNumber


def main(args: argparse.Namespace) -> int:
    """Returns 0 once the run has finished, 1 after an error, and 128 plus its number after a signal."""
    try:
        if len(dict(args.stages)) < len(args.stages):
            raise SupervisorError("Two stages have the same name. Give each its own, since it names the stage's files.")
        supervise(args.script, args.directory, dict(args.stages), **{name: getattr(args, name) for name in _OPTIONS})
    except RunInterrupted as stop:
        return report_interruption(stop)
    except SupervisorError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0
