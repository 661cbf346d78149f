// The solver's next direction is z = r + N r + w N^2 r, for residual r. N is alpha T, unscreened, for the prefix of
// each near row. Written as z = r + N (r + w N r), it is the same kernel twice.
#include "neighbors/pairLists.cc"
#include "primitives/bfloat16.cc"
#include "primitives/failures.cc"

#define PAIRS_AT_ONCE (NEAR_LANES < 16 ? 4 : 2)

// result = residual + weight N source. Where the solver has chosen its last step, that takes the place of this pass,
// and the direction is added to the dipoles.
KERNEL void applyNearField(RANGE_ARGS, int numAtoms, LIST_ARGS, GLOBAL const int2* RESTRICT couplings,
                           POLARIZABILITIES_ARG, GLOBAL const real4* RESTRICT residuals, SOURCES_ARG, real weight,
                           GLOBAL DipoleSource* RESTRICT results, int isDirection, GLOBAL real4* RESTRICT dipoles,
                           STATUS_ARG, int pass) {
    const bool isLastStep = status->isEstimated && status->lastPass == pass - 1 && !status->failed;
    if (isPassSkipped(status, pass) && !isLastStep)
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(NEAR_LANES);
    const real polarizability = loadPolarizability(polarizabilities, lanes.sorted).alpha;
    const int length = listLengths[lanes.sorted].z * (polarizability > 0 ? 1 : 0);
    const size_t row = (size_t)lanes.sorted * nearCapacity;
    Vectors result = loadVectors(residuals, lanes.sorted, numAtoms), field = zeroVectors();
    // A thread's loads for several pairs are on their way together.
    for (int first = lanes.lane; first < length; first += PAIRS_AT_ONCE * lanes.size) {
#pragma unroll
        for (int turn = 0; turn < PAIRS_AT_ONCE; turn++) {
            const int k = first + turn * lanes.size;
            const size_t slot = row + min(k, length - 1);
            const int2 packed = couplings[slot];
            const real4 coupling = unpackBfloat16(k < length ? packed : make_int2(0, 0));
            const Vectors source = loadPacked(sources, entryIndex(nearLists[slot]));
            FOR_EACH_SET (set)
                field.of[set] = addCoupledField(field.of[set], coupling, source.of[set]);
        }
    }
    FOR_EACH_SET (set) {
        result.of[set] += laneSum3(lanes.size, field.of[set]) * (weight * polarizability);
        if (lanes.leads)
            results[PACKED_INDEX(lanes.sorted, set)] = packBfloat16(withW(result.of[set], 0));
        const int index = set * numAtoms + lanes.sorted;
        if (lanes.leads && isLastStep && isDirection)
            dipoles[index] = withW(xyz(dipoles[index]) + result.of[set], 0);
    }
}
