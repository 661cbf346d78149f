// The history of induced dipoles and positions, in System order. A dipole is kept over its polarizability, so that the
// guess follows when a parameter changes that. PredictorSchedule decides how it is used.
#include "neighbors/box.cc"
#include "primitives/multipoles.cc"

typedef struct {
    float weights[NUM_SLOTS];
    int newestSlot, storeSlot; // -1 for none
} Plan;

// One thread of a kernel copies newPlan to plan, for the kernels that follow.
#define NEW_PLAN_ARGS Plan newPlan, GLOBAL Plan *RESTRICT plan
#define HISTORY_ARGS                                                                                                   \
    GLOBAL const Plan *RESTRICT plan, GLOBAL real4 *RESTRICT pastDipoles, GLOBAL Position *RESTRICT pastPositions
#define HISTORY plan, pastDipoles, pastPositions

FUNCTION Vectors predictDipoles(int particle, real polarizability, int numAtoms, HISTORY_ARGS) {
    Vectors guess = zeroVectors();
#pragma unroll
    for (int slot = 0; slot < NUM_SLOTS; slot++) {
        const real weight = plan->weights[slot];
        // Loading even the slots that are not used lets all loads be on their way together.
        const Vectors past = loadVectors(pastDipoles + (size_t)slot * NUM_SETS * numAtoms, particle, numAtoms);
        FOR_EACH_SET (set)
            guess.of[set] += (weight != 0 ? past.of[set] : zero3()) * (weight * polarizability);
    }
    return guess;
}

FUNCTION bool hasMoved(Position position, int numAtoms, HISTORY_ARGS, BOX_ARG) {
    if (plan->newestSlot < 0)
        return true;
    const Position past = pastPositions[(size_t)plan->newestSlot * numAtoms + particleOf(position)];
    return squaredLength(separation(past, position, box)) > MOVED_DISTANCE * MOVED_DISTANCE;
}

FUNCTION void remember(Position position, Vectors dipoles, real polarizability, int numAtoms, HISTORY_ARGS) {
    const int slot = plan->storeSlot;
    if (slot < 0)
        return;
    FOR_EACH_SET (set)
        dipoles.of[set] = dipoles.of[set] * (polarizability > REAL(1e-30) ? 1 / polarizability : 0);
    storeVectors(pastDipoles + (size_t)slot * NUM_SETS * numAtoms, particleOf(position), numAtoms, dipoles);
    pastPositions[(size_t)slot * numAtoms + particleOf(position)] = position;
}
