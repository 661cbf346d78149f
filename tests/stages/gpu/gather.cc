// Writes down the derivatives of the potential up to the third, 64 places for each channel and atom.
#include "mesh/interpolate.cc"

KERNEL void gatherDerivatives(RANGE_ARGS, GATHER_ARGS, GLOBAL real* RESTRICT derivatives) {
    const LaneGroup lanes = JOIN_LANE_GROUP(GATHER_LANES);
    Derivatives d[NUM_SETS];
    INTERPOLATE(d, 3);
    for (int k = 0; k < 64 * NUM_SETS; k++) {
        const real sum = laneSum(lanes.size, d[k / 64].of[k / 16 % 4][k / 4 % 4][k % 4]);
        if (lanes.leads)
            derivatives[(k / 64 * numAtoms + lanes.sorted) * 64 + k % 64] = sum;
    }
}

// Writes down each atom's first point along each axis, and the weights by derivative and point.
KERNEL void writeSplines(GATHER_ARGS, GLOBAL int* RESTRICT firstPoints, GLOBAL real* RESTRICT weights) {
    if (GLOBAL_ID >= 3 * numAtoms)
        return;
    const Knots knots = knotsOf(positions[GLOBAL_ID / 3], box, mesh);
    const Knot knot = GLOBAL_ID % 3 == 0 ? knots.x : GLOBAL_ID % 3 == 1 ? knots.y : knots.z;
    firstPoints[GLOBAL_ID] = knot.first;
    for (int k = 0; k < 4 * ORDER; k++)
        weights[GLOBAL_ID * 4 * ORDER + k] = weightsAt(knot, k % ORDER).of[k / ORDER];
}
