import shutil

import pytest

from openmmpolar.supervisor import SupervisorError
from supervisor.harness import Job


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


@pytest.fixture(scope="session")
def _broken_off(tmp_path_factory):
    job = Job(tmp_path_factory.mktemp("broken_off"))
    with pytest.raises(SupervisorError, match="broken off"):
        job.run({"kind": "raise", "text": "broken off", "step": 90})
    return job


@pytest.fixture
def broken_off(_broken_off, job):
    """A run that got to step 90 of its first stage, with checkpoints at 60 and 80."""
    shutil.copytree(_broken_off.directory, job.directory)
    return job
