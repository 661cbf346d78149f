// Writes down the derivatives of the potential up to the third, 64 places for each channel and atom.
#include "mesh/interpolate.cc"

KERNEL void gatherDerivatives(RANGE_ARGS, GATHER_ARGS, GLOBAL real* RESTRICT derivatives) {
    const LaneGroup lanes = JOIN_LANE_GROUP(GATHER_LANES);
    Derivatives d[NUM_SETS];
    interpolate(d, 3, lanes, mesh, firstPoints, lowWeights, highWeights, grid);
    for (int k = 0; k < 64 * NUM_SETS; k++) {
        const real sum = laneSum(lanes.size, d[k / 64].of[k / 16 % 4][k / 4 % 4][k % 4]);
        if (lanes.leads)
            derivatives[(k / 64 * numAtoms + lanes.sorted) * 64 + k % 64] = sum;
    }
}
