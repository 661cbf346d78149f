"""The check of the source tree finds each kind of fault."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "check_layout.py"


def check(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    result = subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True, check=False)
    assert bool(result.returncode) == bool(result.stderr)
    return result.stderr


@pytest.mark.parametrize(
    ("user", "header", "spelling", "allowed"),
    [
        ("platforms/cpu/src/solver", "platforms/cpu/src/mesh", "mesh", True),
        ("platforms/cpu/src/mesh", "platforms/cpu/src/solver", "solver", False),
        ("platforms/cpu/src/mesh", "platforms/cpu/src/solver", "../solver", False),
        ("platforms/cpu/src/pairs", "platforms/cpu/src/solver", "solver", False),
        ("platforms/cuda/src", "platforms/common/src/runtime", "runtime", True),
        ("platforms/cpu/src/mesh", "platforms/common/src/runtime", "platforms/common/src/runtime", False),
        ("platforms/reference/src/mesh", "physics/core", "physics/core", False),
        ("openmmapi/src/core", "openmmapi/src/vdw", "openmmapi/src/vdw", False),
    ],
)
def test_includes_point_down(tmp_path, user, header, spelling, allowed):
    faults = check(tmp_path, {f"{user}/a.cpp": f'#include "{spelling}/b.h"\n', f"{header}/b.h": ""})
    assert faults == ("" if allowed else f"{user}/a.cpp includes {header}/b.h, which is not in a lower layer.\n")


def test_a_full_folder_and_an_unknown_one(tmp_path):
    faults = check(tmp_path, {f"tests/many/{i}.py": "" for i in range(21)} | {"physics/new/a.h": ""})
    assert "tests/many has 21 source files" in faults
    assert "physics/new/a.h is in no layer" in faults
