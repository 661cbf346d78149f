// Takes the history through one time step.
#include "solver/predictor.cc"

KERNEL void takePlan(NEW_PLAN_ARGS) {
    if (GLOBAL_ID == 0)
        *plan = newPlan;
}

// The dipoles go into the history, and are replaced by the guess for this step.
KERNEL void advance(ORDER_ARGS, HISTORY_ARGS, POLARIZABILITIES_ARG, GLOBAL real4* RESTRICT dipoles,
                    GLOBAL int* RESTRICT moved) {
    const int i = GLOBAL_ID;
    if (i >= numAtoms)
        return;
    const real alpha = loadPolarizability(polarizabilities, i).alpha;
    const Vectors guess = predictDipoles(particleOf(positions[i]), alpha, numAtoms, HISTORY);
    if (hasMoved(positions[i], numAtoms, HISTORY, box))
        *moved = 1;
    remember(positions[i], loadVectors(dipoles, i, numAtoms), alpha, numAtoms, HISTORY);
    storeVectors(dipoles, i, numAtoms, guess);
}
