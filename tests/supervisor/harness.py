"""Sets up supervised runs of script.py, and checks their output against a plain Simulation's."""

import functools
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

import numpy as np
import pytest
from openmm import XmlSerializer, app

import openmmpolar.supervisor
from supervisor import script

STAGES = {"first": 200, "second": 200}
DCD_INTERVAL, CSV_INTERVAL, CHECKPOINT_INTERVAL = 3, 4, 20
#: The part of a DCD header that holds the date.
DCD_DATE = slice(180, 260)


class Job:
    def __init__(self, root):
        self.root = root
        self.script = Path(shutil.copy(script.__file__, root))
        self.directory = root / "the run"
        self.private = self.directory / "supervisor"

    def edit(self, *additions):
        """Makes the script script.py with these pieces of code after it."""
        self.script.write_text("\n".join([Path(script.__file__).read_text(), *map(textwrap.dedent, additions)]))

    def plan(self, mishaps):
        (self.root / "mishaps.json").write_text(json.dumps(mishaps))

    def run(self, *mishaps, stages=STAGES, **options):
        self.plan(mishaps)
        defaults = {"trajectoryInterval": DCD_INTERVAL, "energyInterval": CSV_INTERVAL, "retryDelay": 0}
        options = {"checkpointInterval": CHECKPOINT_INTERVAL, **defaults, **options}
        openmmpolar.supervisor.supervise(self.script, self.directory, stages, **options)

    def start_command(self, *mishaps, **options):
        self.plan(mishaps)
        command = [sys.executable, "-m", "openmmpolar", "run", self.script, self.directory]
        command += [f"{name}:{steps}" for name, steps in STAGES.items()]
        command += [f"--trajectory-interval={DCD_INTERVAL}", f"--energy-interval={CSV_INTERVAL}"]
        command += [f"--checkpoint-interval={CHECKPOINT_INTERVAL}"]
        return subprocess.Popen(command, env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}, **options)

    @property
    def log(self):
        return (self.private / "log.txt").read_text()

    def outputs(self):
        return {path.name: path.read_bytes() for path in self.directory.iterdir() if path.is_file()}

    def assert_refused(self, message, **options):
        before = self.outputs()
        with pytest.raises(openmmpolar.SupervisorError, match=message):
            self.run(**options)
        assert self.outputs() == before

    def final_state(self, stage):
        return XmlSerializer.deserialize((self.directory / f"{stage}.xml").read_text())

    def assert_same_as_plain_run(self):
        found = self.outputs()
        for name, expected in plain_output().items():
            assert without_date(name, found[name]) == without_date(name, expected), name
        for stage, steps in STAGES.items():
            self.assert_complete(stage, steps)

    def assert_complete(self, stage, steps):
        table = np.loadtxt(self.directory / f"{stage}.csv", delimiter=",", ndmin=2)
        assert table[:, 0].tolist() == list(range(CSV_INTERVAL, steps + 1, CSV_INTERVAL))
        np.testing.assert_allclose(table[:, 1], 0.001 * table[:, 0])
        assert np.loadtxt(self.directory / f"{stage}.steps.txt").tolist() == list(range(1, steps + 1))
        dcd = (self.directory / f"{stage}.dcd").read_bytes()
        frames = steps // DCD_INTERVAL
        assert struct.unpack_from("<4i", dcd, 8) == (frames, DCD_INTERVAL, DCD_INTERVAL, frames * DCD_INTERVAL)
        assert len(dcd) == 276 + frames * (56 + 3 * (8 + 4 * script.ATOMS))
        return table


def without_date(name, data):
    return data[: DCD_DATE.start] + data[DCD_DATE.stop :] if name.endswith(".dcd") else data


@functools.cache
def plain_output():
    """The files that OpenMM's own reporters write when nothing supervises or disturbs the run."""
    columns = ("step", "time", "potentialEnergy", "kineticEnergy", "totalEnergy", "temperature", "volume", "density")
    state = None
    with tempfile.TemporaryDirectory() as directory:
        for stage, steps in STAGES.items():
            simulation = script.build(stage)
            if state is None:
                script.prepare(simulation)
            else:
                simulation.context.setPositions(state.getPositions())
                simulation.context.setVelocities(state.getVelocities())
            simulation.reporters = [
                app.DCDReporter(f"{directory}/{stage}.dcd", DCD_INTERVAL),
                app.StateDataReporter(f"{directory}/{stage}.csv", CSV_INTERVAL, **dict.fromkeys(columns, True)),
            ]
            simulation.step(steps)
            state = simulation.context.getState(positions=True, velocities=True)
        return {path.name: path.read_bytes() for path in Path(directory).iterdir()}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
