"""OpenCL gives Reference's results with warps of each size, and uses no warp operations that fail their test."""

import openmm
import pytest
from faults import built_directory

import openmmpolar
from dynamics.dynamics_cases import FS, after, assert_same_motion, langevin, multipoles, peptide, start, tolerance_of
from support import amoeba, features
from support.cases import Result, find
from support.checks import assert_close, assert_same
from support.scripts import result_of_script
from support.targets import REFERENCE

pytestmark = pytest.mark.devices_only
VARIABLE = "OPENMM_POLAR_WARP_SIZE"


def at_each_size(*always):
    """Each size compiles all kernels anew, so a device that is a CPU gets only some."""
    sizes = [pytest.param(size, marks=() if size in always else pytest.mark.exhaustive) for size in (16, 32, 64)]
    return pytest.mark.parametrize("size", sizes, indirect=True)


@pytest.fixture
def size(request, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(request.param))
    return request.param


def require_opencl(target):
    if target.platform != "OpenCL":
        pytest.skip("only OpenCL has several warp sizes")


def layout_of(run):
    return openmmpolar.getDeviceReport(run.context).compilerVersion.rpartition(", ")[2]


def start_both(case, target, size, integrator=lambda: langevin(FS)):
    require_opencl(target)
    run = start(case, target, integrator())
    assert layout_of(run).startswith(f"warps of {size} ")
    return run, start(case, REFERENCE, integrator())


def assert_same_evaluation(run, reference, tolerance):
    assert_same(*(Result.of(r.context.getState(energy=True, forces=True)) for r in (run, reference)), tolerance)


@at_each_size(16)
def test_pme(target, size):
    """The peptide has two sets of dipoles, and a solve has more dot products than 16 threads."""
    assert_same_evaluation(*start_both(peptide(), target, size), target.tolerance)


@at_each_size(32)
def test_no_cutoff(target, size):
    case = peptide()
    force, vdw = multipoles(case.system), find(case.system, openmmpolar.BufferedVdwForce)
    force.setNonbondedMethod(force.NoCutoff)
    vdw.setNonbondedMethod(vdw.NoCutoff)
    assert_same_evaluation(*start_both(case, target, size), target.tolerance)


@at_each_size(64)
def test_middle_steps(target, size):
    case = peptide()
    run, reference = start_both(case, target, size, lambda: langevin(4 * FS, (2, 2), friction=1.0))
    assert_same_motion(after(run, 3), after(reference, 3), case.positions, tolerance_of(target))


@at_each_size()
@pytest.mark.parametrize("polarization", ["Mutual", "Extrapolated"])
def test_all_features(mixed_target, size, polarization):
    require_opencl(mixed_target)
    case = features.molecules("PME", polarization)
    run, reference = features.start(case, mixed_target), features.start(case, REFERENCE)
    assert layout_of(run).startswith(f"warps of {size} ")
    tolerance, points = mixed_target.tolerance, case.positions[:3] + 0.1
    assert_same(run.evaluate(dipoles=True), reference.evaluate(dipoles=True), tolerance)
    assert_close(*([value for _, value in sorted(r.derivatives().items())] for r in (run, reference)), tolerance)
    assert_close(run.potential(points), reference.potential(points), tolerance)


def test_one_thread_an_atom(mixed_target, monkeypatch):
    require_opencl(mixed_target)
    monkeypatch.setenv(VARIABLE, "1")
    assert layout_of(amoeba.monomer().start(mixed_target)) == "one thread an atom"
    monkeypatch.delenv(VARIABLE)
    if mixed_target.is_emulated:
        assert layout_of(amoeba.monomer().start(mixed_target)) == "one thread an atom"


@pytest.mark.parametrize("size", ["0", "8", "32x"], indirect=True)
def test_other_sizes_are_refused(mixed_target, size):
    with pytest.raises(openmm.OpenMMException, match=f"{VARIABLE} is '{size}'. Set it to 1, 16, 32 or 64"):
        amoeba.monomer().start(mixed_target)


@pytest.mark.parametrize("size", [16], indirect=True)
def test_cuda_has_one_size(mixed_target, size):
    if mixed_target.platform != "CUDA":
        pytest.skip("OpenCL has all sizes")
    with pytest.raises(openmm.OpenMMException, match=f"{VARIABLE} is 16, but .* has no working warps of that size"):
        amoeba.monomer().start(mixed_target)


DISGUISED = """
    import json, openmm, openmmpolar
    system, force = openmm.System(), openmmpolar.BufferedVdwForce()
    system.addParticle(12.0)
    force.addParticle(0, 0.2, 0.4, 0.0)
    system.addForce(force)
    try:
        context = openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName("OpenCL"))
        print(json.dumps(openmmpolar.getDeviceReport(context).compilerVersion))
    except openmm.OpenMMException as error:
        print(json.dumps(str(error)))
"""


@pytest.mark.parametrize(
    ("environment", "outcome"),
    [
        ({"DISGUISE": "AMD"}, "warps of 32 through local memory"),
        ({"DISGUISE": "Intel"}, "warps of 16 through local memory"),
        ({"DISGUISE": "other"}, "one thread an atom"),
        ({"DISGUISE": "AMD", "SPOIL": "exchange[lane]"}, "one thread an atom"),
        ({"DISGUISE": "Intel", "SPOIL": "exchange[word]", VARIABLE: "32"}, "has no working warps of that size"),
    ],
    ids=["AMD", "Intel", "other vendor", "wrong shuffles", "wrong votes at a forced size"],
)
def test_a_gpu_gets_what_works(mixed_target, environment, outcome):
    """PoCL poses as a GPU, and cannot compile its vendor's own warp operations."""
    if not mixed_target.is_emulated:
        pytest.skip("the disguise is for PoCL")
    preload = str(built_directory() / "libGpuDisguise.so")
    assert outcome in result_of_script(DISGUISED, **{"LD_PRELOAD": preload, VARIABLE: None} | environment)
