"""``python -m openmmpolar simulate``: from a structure file to a trajectory, under the supervisor."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from ..modeling.hydrogens import MAX_ORDINARY_TIMESTEP
from ..supervisor import supervise
from . import inputs, preparation, protocol

#: A run has this many frames and checkpoints at least, if it has as many steps.
_FEWEST_FRAMES = 10
_FRAME_INTERVAL = 10.0  # ps
_ROWS_PER_FRAME = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the arguments of ``python -m openmmpolar simulate``."""
    parser.add_argument("file", help="a Tinker .xyz file, or a PDB or PDBx/mmCIF file with all its hydrogens")
    inputs.add_tinker_arguments(parser)
    inputs.add_cavity_argument(parser)
    parser.add_argument("--dyn", metavar="FILE", help="a restart file to start from, without relaxing (default: none)")
    parser.add_argument(
        "--force-field", nargs="+", metavar="XML", help=f"for a PDB file (default: {preparation.FORCE_FIELD})"
    )
    parser.add_argument("-o", "--output", metavar="DIRECTORY", help="a run in it is resumed (default: NAME-run)")
    for flag, metavar, default, text in (
        ("--solvate", "NM", None, "add water with this padding, and ions to neutralize"),
        ("--ionic-strength", "MOLAR", None, "add so much NaCl too"),
        ("--time", "NS", 1.0, "the length of the production"),
        ("--timestep", "FS", 2.0, f"beyond {MAX_ORDINARY_TIMESTEP:g} fs (3 in HIPPO and AMOEBA+), hydrogens get 3 amu"),
        ("--temperature", "K", 298.15, "that of the Langevin thermostat"),
        ("--pressure", "BAR", None, "add a barostat; with --solvate, there is one at 1 bar anyway"),
        ("--interval", "PS", None, f"between frames (default: {_FRAME_INTERVAL:g}, or a tenth of a short run)"),
    ):
        described = text if default is None else f"{text} (default: {default:g})"
        parser.add_argument(flag, type=inputs.positive, default=default, metavar=metavar, help=described)
    parser.add_argument(
        "--equilibration", type=float, default=10.0, metavar="PS", help="before the production, or 0 (default: 10)"
    )
    inputs.add_platform_argument(parser, "the fastest")


@inputs.reports_failures
def main(args: argparse.Namespace) -> int:
    """Returns 0 once the run has finished, 1 after an error, and 128 plus its number after a signal."""
    if not 0 <= args.equilibration < 1e9 or args.time >= 1e9:
        raise ValueError("--equilibration or --time is out of range. Give 0 or more ps, and less than a second.")
    platform, _ = inputs.choose_device(args.platform)
    directory = Path(args.output or f"{Path(args.file).stem}-run")
    steps = {
        protocol.EQUILIBRATION: round(
            1000 * args.equilibration / protocol.step_of(protocol.EQUILIBRATION, args.timestep)
        ),
        protocol.PRODUCTION: max(1, round(1e6 * args.time / args.timestep)),
    }
    settings = preparation.prepare_once(args, directory / "input", _choose_interval(args, steps[protocol.PRODUCTION]))
    interval = settings["interval"]
    print(f"Running on {platform.getName()}, in {directory}. The same command resumes the run.", flush=True)
    os.environ.update(
        {protocol.INPUT_VARIABLE: str(directory.resolve() / "input"), protocol.PLATFORM_VARIABLE: platform.getName()}
    )
    supervise(
        protocol.__file__,
        directory,
        {name: count for name, count in steps.items() if count},
        checkpointInterval=interval,
        trajectoryInterval=interval,
        energyInterval=max(1, interval // _ROWS_PER_FRAME),
    )
    return 0


def _choose_interval(args: argparse.Namespace, steps: int) -> int:
    """The steps between frames."""
    wanted = round(1000 * (args.interval or _FRAME_INTERVAL) / args.timestep)
    return max(1, wanted if args.interval else min(wanted, steps // _FEWEST_FRAMES))
