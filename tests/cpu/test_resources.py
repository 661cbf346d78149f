"""Memory follows the atoms, not the box. Threads follow the cores that the job may use, not the machine's."""

import os

import pytest

from support.scripts import result_of_script

pytestmark = pytest.mark.cpu_only

DROPLET = """
    import json, re, numpy as np
    from openmmpolar import BufferedVdwForce
    from support import synthetic
    from support.cases import Run, find
    from support.checks import relative_error
    from support.targets import Target

    def peak_megabytes():
        return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024

    case = synthetic.vdw_fluid(BufferedVdwForce, box=9.6 * np.eye(3), count=24)
    find(case.system, BufferedVdwForce).setUseDispersionCorrection(False)
    results, peaks = [], []
    for edge in (12.0, 999.0):
        case.system.setDefaultPeriodicBoxVectors(*edge * np.eye(3))
        results.append(Run(case.system, case.positions + 0.5, {target!r}).evaluate())
        peaks.append(peak_megabytes())
    small, large = results
    errors = [relative_error(large.energy, small.energy), relative_error(large.forces, small.forces)]
    print(json.dumps([errors, peaks[1] - peaks[0]]))
"""

# The forces keep a buffer for each thread that they use, so their memory tells how many that is.
CONFINED = """
    import json, os
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    import openmm, openmmpolar
    from support import synthetic

    case = synthetic.ions().using("PME", "Mutual")

    def memory(**properties):
        platform = openmm.Platform.getPlatformByName("CPU")
        context = openmm.Context(case.accelerated(1e-5), openmm.VerletIntegrator(0.001), platform, properties)
        context.setPositions(case.positions)
        context.getState(forces=True)
        return openmmpolar.getDeviceReport(context).pluginMemory

    print(json.dumps([memory(), memory(Threads="1"), memory(Threads=str(os.cpu_count()))]))
"""


def test_droplet_in_a_huge_box_costs_no_more_memory(target):
    errors, extra_megabytes = result_of_script(DROPLET.format(target=target))
    assert max(errors) < 10 * target.tolerance  # coordinates are rounded at the scale of the box
    assert extra_megabytes < 30


@pytest.mark.skipif(os.cpu_count() == 1, reason="needs several cores")
@pytest.mark.parametrize("variable", [None, str(os.cpu_count())], ids=["default", "OPENMM_CPU_THREADS"])
def test_threads_follow_the_affinity_mask_unless_they_are_set(target, variable):
    environment = {"OPENMM_CPU_THREADS": variable, "OPENMM_POLAR_SIMD": target.instruction_set}
    default, one_thread, all_threads = result_of_script(CONFINED, **environment)
    assert one_thread < all_threads
    assert default == (all_threads if variable else one_thread)
