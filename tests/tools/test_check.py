"""python -m openmmpolar check"""

import re
from pathlib import Path

import pytest

from openmmpolar import check
from openmmpolar.__main__ import main


def test_reports_versions_and_agreement(capsys):
    assert main(["check", "--platform", "CPU"]) == 0
    output = capsys.readouterr().out
    assert "OpenMM 8." in output
    errors = re.search(r"^CPU\n.*multipoles (\S+) +van der Waals (\S+) +ok", output, re.MULTILINE).groups()
    assert all(float(error) < check.TOLERANCES["mixed"] for error in errors)
    assert re.search(r"ok +(avx2|baseline)$", output, re.MULTILINE)


def test_wrong_forces_fail(capsys, monkeypatch):
    evaluate = check._Sample.evaluate

    def skewed_oracle(*arguments, **options):
        (multipoles, vdw), description = evaluate(*arguments, **options)
        return [multipoles, vdw * (1 + 1e-5)], description

    # The process that evaluates the plugin's forces finds the true method under this name.
    skewed_oracle.__name__ = "evaluate"
    monkeypatch.setattr(check._Sample, "evaluate", skewed_oracle)
    assert main(["check", "--platform", "Reference"]) == 1
    assert "van der Waals 1.0e-05  FAILED" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("cause", "remedy"),
    [
        ("libcuda.so.1: cannot open shared object file", "driver"),
        ("libnvrtc.so.13: cannot open shared object file", "openmm[cuda13]"),
        ("libother.so: cannot open shared object file", "LD_LIBRARY_PATH"),
    ],
)
def test_load_failures_are_grouped_and_get_a_remedy(cause, remedy):
    lines = check.describe_load_failures([f"Error loading library /x/lib{name}.so: {cause}" for name in "AB"])
    assert len(lines) == 3
    assert "libA.so, libB.so" in lines[0]
    assert remedy in lines[2]


def test_limits_are_those_of_the_library():
    header = (Path(__file__).parents[2] / "openmmapi/src/core/Constants.h").read_text()
    for name, limit in (("MaxParticles", check.MAX_PARTICLES), ("MaxGridPoints", check.MAX_GRID_POINTS)):
        assert 2 ** int(re.search(rf"{name} = 1L* << (\d+)", header)[1]) == limit
