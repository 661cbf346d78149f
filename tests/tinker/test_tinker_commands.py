"""The commands analyze and simulate."""

import errno
import os
import re
import signal
import sys
from unittest import mock

import numpy as np
import pytest

from openmmpolar import RunInterrupted
from openmmpolar.__main__ import main
from openmmpolar.commands import inputs
from support.tinker_files import COULOMB, EXAMPLES, HEADER, load_quietly, multipole, write_molecule

QUICK = ["--platform", "CPU", "--equilibration", "0.01"]


def numbers_after(label, text):
    return [[float(word) for word in row.split()] for row in re.findall(rf"{label}\s+([-\d. ]+)\n", text)]


def test_analyze_prints_each_frame(tmp_path, capsys):
    key = f"vdwterm none\n{multipole(1, 1.0)}{multipole(2, -1.0)}polarize 1 0 0\npolarize 2 2.0 0\ndigits 6\newlad"
    frames = [write_molecule(tmp_path, "CO", [[0, 0, 0], [r, 0, 0]], [], key).read_text() for r in (3, 4)]
    (tmp_path / "test.arc").write_text("".join(frames))
    assert main(["analyze", str(tmp_path / "test.arc"), "--platform", "Reference"]) == 0
    out, err = capsys.readouterr()
    assert re.fullmatch(r"warning: .*test.key, line \d+: the keyword 'ewlad' .*\n", err)
    r = np.array([[3], [4]])
    for label, expected in {
        "Atomic multipoles": -COULOMB / r,
        "Polarization": -COULOMB / r**4,
        "kcal/mol": -COULOMB * (1 / r + 1 / r**4),
        "Dipole moment, Debye": 4.8032047 * (r - 2 / r**2),
        "Angstrom\\^3": [[2], [2]],
    }.items():
        assert numbers_after(label, out) == pytest.approx(np.array(expected), abs=2e-4 if "Debye" in label else 1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "none.xyz"], "none.xyz: there is no such file"),
        (["simulate", "none.pdb"], "none.pdb"),
        (["simulate", "ligand.xyz", "--force-field", "amoeba2013.xml"], "--force-field does not apply"),
        (["simulate", "ligand.xyz", "--pressure", "1"], "--pressure needs a box"),
        (["simulate", "text.pdb"], "text.pdb cannot be read as a structure"),
    ],
)
def test_a_failure_is_one_line(ligand, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(ligand.parent)
    (ligand.parent / "text.pdb").write_text("No atoms here.\n")
    assert main(arguments) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert not list(ligand.parent.glob("*-run"))


def test_a_signal_sets_the_exit_status_although_the_terminal_is_gone():
    command = inputs.reports_failures(mock.Mock(side_effect=RunInterrupted(signal.SIGHUP)))
    with mock.patch.object(sys, "stderr", **{"write.side_effect": OSError(errno.EIO, "Input/output error")}):
        assert command(None) == 128 + signal.SIGHUP


def test_simulate_runs_resumes_and_refuses_another_run(ligand, monkeypatch, capfd):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.chdir(ligand.parent)
    command = ["simulate", "ligand.xyz", "--parameters", HEADER, "--timestep", "8", *QUICK]
    ligand.with_suffix(".dyn").touch()
    assert main([*command, "--time", "0.00016"]) == 0
    printed = capfd.readouterr()
    assert re.search(r"ns/day.*\n(.*\n)*100.0%\t", printed.out)
    assert "Tinker would go on from ligand.dyn" in printed.err
    assert main([*command, "--time", "0.00024"]) == 0
    frames = list(load_quietly(ligand).readFrames("ligand-run/production.arc"))
    assert len({frame.positions._value.tobytes() for frame in frames}) == len(frames) == 15
    assert main([*command, "--temperature", "310"]) == 1
    assert "was begun with --temperature 298.15" in capfd.readouterr().err


def test_simulate_solvates_a_pdb_file(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    pdb, run = str(EXAMPLES / "n_methylacetamide.pdb"), tmp_path / "run"
    assert main(["simulate", pdb, "--solvate", "0.95", "--time", "0.00002", "-o", str(run), *QUICK]) == 0
    density = np.loadtxt(run / "production.csv", delimiter=",")[:, -1]
    assert len(density) == 10
    assert 0.8 < density[-1] < 1.1
    assert (run / "production.dcd").stat().st_size > 10 * 12 * 500
