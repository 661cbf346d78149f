"""Runs each test that asks for `target` or `mixed_target` on every platform, precision and instruction set.

POLAR_TEST_PLATFORMS selects among them, for example "Reference,CPU-avx2,OpenCL-mixed,CUDA". The default is all that
are present.
An OpenCL device that is a CPU compiles slowly, so it gets part of the matrix, unless POLAR_TEST_EXHAUSTIVE=1.
"""

import os

import pytest

pytest.register_assert_rewrite("support")

from support.targets import Target, selected_targets  # noqa: E402

FIXTURES = ("target", "mixed_target")
MARKERS = {
    "cpu_only": "runs on the CPU platform only",
    "fast_only": "does not run on Reference",
    "devices_only": "runs on OpenCL and CUDA only",
    "representative": "runs in single and double precision even on an OpenCL device that is a CPU",
    "minimizes": "does not run on an OpenCL device that is a CPU, where OpenMM's own minimizer crashes",
    "gpu_only": "runs on real GPUs only",
    "exhaustive": "does not run on an OpenCL device that is a CPU",
}


def pytest_configure(config):
    for name, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


def pytest_generate_tests(metafunc):
    for fixture in FIXTURES:
        if fixture in metafunc.fixturenames:
            metafunc.parametrize(fixture, selected_targets(), ids=str, indirect=True)


def pytest_collection_modifyitems(config, items):
    unwanted = [item for item in items if not is_wanted(item)]
    if unwanted:
        config.hook.pytest_deselected(items=unwanted)
        items[:] = [item for item in items if is_wanted(item)]


def is_wanted(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    target = parameters.get("target") or parameters.get("mixed_target")
    if not isinstance(target, Target):
        return True
    marks = {mark.name for mark in item.iter_markers()}
    if "cpu_only" in marks:
        return target.platform == "CPU"
    if "fast_only" in marks and target.platform == "Reference":
        return False
    if not target.is_device:
        return not marks & {"devices_only", "gpu_only"}
    if "mixed_target" in parameters and target.precision != "mixed":
        return False
    if target.is_emulated and marks & {"minimizes", "gpu_only"}:
        return False
    if target.is_emulated and os.environ.get("POLAR_TEST_EXHAUSTIVE") != "1":
        return "exhaustive" not in marks and (target.precision == "mixed" or "representative" in marks)
    return True


@pytest.fixture
def target(request):
    """Each platform, in each of its precisions."""
    return request.param


@pytest.fixture
def mixed_target(request):
    """Each platform once, for behavior that does not depend on the precision."""
    return request.param


@pytest.fixture(autouse=True)
def _default_instruction_set():
    """Keeps one test's target from choosing for the next."""
    os.environ.pop("OPENMM_POLAR_SIMD", None)
