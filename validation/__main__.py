"""The command line: python -m validation COMMAND DIRECTORY, from the root of the repository."""

import argparse
import math
import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import openmm

from openmmpolar.benchmark import cases
from openmmpolar.check import TOLERANCES
from openmmpolar.platforms import all_platforms, fastest_device, has_kernels, precisions_of

from . import agreement, water
from .files import ValidationError


def _at_least(minimum: float, kind: type[int] | type[float] = float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not minimum <= kind(text) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is out of range; give a finite number of at least {minimum}")
        return kind(text)

    return number


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m validation", description="Compares the plugin with stock OpenMM.")
    commands = parser.add_subparsers(dest="command", required=True)
    platforms = [platform.getName() for platform in all_platforms()]

    def command(name: str, summary: str) -> Callable[..., object]:
        formatter = argparse.ArgumentDefaultsHelpFormatter
        add = commands.add_parser(name, help=summary, description=summary, formatter_class=formatter).add_argument
        add("directory", type=Path, help="where the results are")
        return add

    def dynamics(name: str, summary: str, picoseconds: float) -> Callable[..., object]:
        add = command(name, summary)
        add("--ps", type=_at_least(0.01), default=picoseconds, help="the length of the run")
        add("--platform", choices=platforms, help="None means the fastest")
        add("--precision", choices=TOLERANCES, default="mixed", help="on a GPU")
        if name in ("liquid", "drift"):
            add("engine", choices=water.ENGINES, help="whose forces")
        if name in ("liquid", "gas"):
            add("--seconds", type=_at_least(0), default=math.inf, help="stop at the first sample after this wall time")
        return add

    add = dynamics("start", "Fix the protocol, and equilibrate the frame that the other runs start from.", 40)
    for name, minimum, meaning in (
        ("atoms", 90, "the size of the box; below 800, the cutoffs shrink to fit"),
        ("barostat_interval", 1, "steps between trial changes of the volume"),
        ("sample_interval", 1, "steps between samples"),
        ("seed", 1, "the runs use this seed and the next three"),
    ):
        add(
            f"--{name.replace('_', '-')}",
            type=_at_least(minimum, int),
            default=getattr(water.Protocol, name),
            help=meaning,
        )
    dynamics("liquid", "Sample the liquid at 298.15 K and 1 bar.", 500)
    dynamics("gas", "Sample isolated molecules at 298.15 K.", 200)
    dynamics("drift", "Measure the drift of the energy without thermostat and barostat.", 6)

    add = command("agreement", "Compare energies, forces and dipoles with stock's on Reference.")
    add("--platform", action="append", choices=platforms, help="may be repeated; None means all with the plugin")
    add("--structure", action="append", choices=agreement.STRUCTURES, help="may be repeated; None means all")
    add("--jobs", type=_at_least(1, int), default=os.cpu_count() or 1, help="evaluations at once")

    add = command("report", "Print the tables, and draw the plot.")
    add("--discard", type=_at_least(0), default=10.0, metavar="PS", help="left out at the start of each run")
    add("--page", type=Path, help="a Markdown page to put the tables into")
    return parser


def _choose_target(platform: str | None, precision: str) -> cases.Case:
    if platform is None:
        if (fastest := fastest_device()) is None:
            raise ValidationError("the plugin works on no platform; 'python -m openmmpolar check' tells why")
        platform = fastest[0].getName()
    precisions = precisions_of(platform)
    return cases.Case(platform=platform, precision=precision if precision in precisions else precisions[0])


def _run(args: argparse.Namespace) -> bool:
    if args.command == "report":
        # Only the report needs pymbar and Matplotlib.
        from . import report

        return report.write(args.directory, args.discard, args.page)
    if args.command == "agreement":
        platforms = args.platform or [each.getName() for each in all_platforms() if has_kernels(each)]
        return agreement.compare(args.directory, args.structure or agreement.STRUCTURES, platforms, args.jobs)

    deadline = time.monotonic() + getattr(args, "seconds", math.inf)
    case = _choose_target(args.platform, args.precision)
    if args.command == "start":
        intervals = {"barostat_interval": args.barostat_interval, "sample_interval": args.sample_interval}
        water.equilibrate(args.directory, water.Protocol(args.atoms, seed=args.seed, **intervals), case, args.ps)
    elif args.command == "liquid":
        water.sample_liquid(args.directory, args.engine, case, args.ps, deadline)
    elif args.command == "gas":
        water.sample_gas(args.directory, case, args.ps, deadline)
    else:
        water.measure_drift(args.directory, args.engine, case, args.ps)
    return True


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 1 if a comparison does not pass, and 2 after an error."""
    args = _create_parser().parse_args(arguments)
    try:
        return 0 if _run(args) else 1
    except (ValidationError, cases.BenchmarkError, openmm.OpenMMException, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
