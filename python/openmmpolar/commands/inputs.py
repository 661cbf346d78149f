"""What the commands share: the arguments that name Tinker's files, the platform, and how failures are reported."""

from __future__ import annotations

import argparse
import functools
import math
import sys
import warnings
from collections.abc import Callable

import openmm

from .. import platforms
from ..supervisor import RunInterrupted, SupervisorError
from ..supervisor.command import report_interruption
from ..tinker.building.options import CAVITY_TERMS

Command = Callable[[argparse.Namespace], int]


def add_tinker_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds --key and --parameters."""
    parser.add_argument("-k", "--key", metavar="FILE", help="the key file (default: NAME.key, or else tinker.key)")
    parser.add_argument(
        "--parameters", nargs="+", metavar="FILE", help="parameter files in place of those that the key names"
    )


def add_cavity_argument(parser: argparse.ArgumentParser) -> None:
    """Adds --cavity-term."""
    parser.add_argument(
        "--cavity-term", choices=CAVITY_TERMS, help="what takes the place of Tinker's cavity term under solvate GK"
    )


def add_platform_argument(parser: argparse.ArgumentParser, default: str) -> None:
    """Adds --platform."""
    parser.add_argument("--platform", choices=("Reference", "CPU", "CUDA", "OpenCL"), help=f"(default: {default})")


def positive(text: str) -> float:
    """An argparse type for a positive, finite number."""
    if not 0 < (value := float(text)) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return value


def choose_device(name: str | None) -> tuple[openmm.Platform, dict[str, str]]:
    """The named platform, or else the fastest, in mixed precision."""
    platform, devices = platforms.usable_devices(name)
    return platform, devices[0]


def reports_failures(command: Command) -> Command:
    """Gives a command one line for each warning, and an exit status with a message in place of a traceback."""

    @functools.wraps(command)
    def run(args: argparse.Namespace) -> int:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
            try:
                return command(args)
            except RunInterrupted as stop:
                return report_interruption(stop)
            except BrokenPipeError:
                return 1
            except (ValueError, ImportError, OSError, SupervisorError, openmm.OpenMMException) as error:
                print(f"error: {error}", file=sys.stderr)
                return 1

    return run
