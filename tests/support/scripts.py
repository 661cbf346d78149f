"""Runs Python in a process of its own, for what belongs to a whole process: its memory, cores and devices."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path


def result_of_script(source, **environment):
    """The JSON on the last line that the script prints. It may import `support`. A variable of None is unset."""
    path = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    variables = {k: v for k, v in (os.environ | environment | {"PYTHONPATH": path}).items() if v is not None}
    command = [sys.executable, "-c", textwrap.dedent(source)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, env=variables)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])
