"""Starts the child processes that do the work of a supervised run or a free energy."""

import json
import subprocess
import sys
from collections.abc import Collection, Mapping


def start_child(
    code: str, request: object, descriptors: Collection[int], environment: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    """Runs code in a new Python with this one's sys.path. It finds the request, as JSON, in sys.argv[2].

    The child is detached, so it gets no Ctrl-C from the terminal, and can be killed with its own children.
    """
    program = f"import json, sys; sys.path[:] = json.loads(sys.argv[1]); {code}"
    return subprocess.Popen(
        [sys.executable, "-c", program, json.dumps(list(map(str, sys.path))), json.dumps(request)],
        stdin=subprocess.DEVNULL,
        pass_fds=descriptors,
        env=environment,
        start_new_session=True,
    )
