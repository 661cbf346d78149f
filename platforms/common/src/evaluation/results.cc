// Hands the results of any force to OpenMM.
#include "primitives/failures.cc"
#include "primitives/tensors.cc"

#define FIXED_POINT_UNIT REAL(4294967296.0)

// Sums each particle's shares of force in a fixed order, and adds the sum to OpenMM's fixed-point forces.
KERNEL void addForces(int numAtoms, int paddedNumAtoms, GLOBAL const int* RESTRICT contextSlots,
                      GLOBAL const int* RESTRICT shareStarts, GLOBAL const int* RESTRICT shareIndices,
                      GLOBAL const real4* RESTRICT shares, GLOBAL mm_ulong* RESTRICT forces, STATUS_ARG) {
    const int particle = GLOBAL_ID;
    if (particle >= numAtoms || isPassSkipped(status, ResultsPass))
        return;
    const int slot = contextSlots[particle], end = shareStarts[particle + 1];
    const real3 earlier = make_real3((real)(mm_long)forces[slot], (real)(mm_long)forces[slot + paddedNumAtoms],
                                     (real)(mm_long)forces[slot + 2 * paddedNumAtoms]);
    real3 force = zero3();
    for (int k = shareStarts[particle]; k < end; k++)
        force += xyz(shares[shareIndices[k]]);
    if (!isfinite(force.x + force.y + force.z) || status->gridOverflow) {
        ATOMIC_MAX(&status->notFinite, particle + 1);
        return;
    }
    const real largest = largestComponent(force);
    if (largest >= MAX_FORCE || largestComponent(force + earlier * (1 / FIXED_POINT_UNIT)) >= MAX_FORCE)
        ATOMIC_MAX(&status->forceTooLarge, particle + 1);
    if (largest >= MAX_FORCE) // See ForceLimit. Above half the range, the minimizer turns to the CPU.
        force = force * (REAL(0.6) * MAX_FORCE / largest);
    ATOMIC_ADD(&forces[slot], (mm_ulong)realToFixedPoint(force.x));
    ATOMIC_ADD(&forces[slot + paddedNumAtoms], (mm_ulong)realToFixedPoint(force.y));
    ATOMIC_ADD(&forces[slot + 2 * paddedNumAtoms], (mm_ulong)realToFixedPoint(force.z));
}
