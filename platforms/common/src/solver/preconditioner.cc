// The solver's next direction is z = r + N r + w N^2 r, for residual r. N is alpha T, unscreened, for the prefix of
// each near row. Written as z = r + N (r + w N r), it is the same kernel twice.
#include "neighbors/pairLists.cc"
#include "primitives/bfloat16.cc"
#include "primitives/failures.cc"

// result = residual + weight N source
KERNEL void applyNearField(RANGE_ARGS, int numAtoms, LIST_ARGS, GLOBAL const int2* RESTRICT couplings,
                           POLARIZABILITIES_ARG, GLOBAL const real4* RESTRICT residuals, SOURCES_ARG, real weight,
                           GLOBAL DipoleSource* RESTRICT results, STATUS_ARG, int pass) {
    if (isPassSkipped(status, pass))
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(NEAR_LANES);
    const real polarizability = loadPolarizability(polarizabilities, lanes.sorted).alpha;
    const int length = listLengths[lanes.sorted].z * (polarizability > 0 ? 1 : 0);
    const size_t row = (size_t)lanes.sorted * nearCapacity;
    Vectors result = loadVectors(residuals, lanes.sorted, numAtoms), field = zeroVectors();
#pragma unroll 2
    for (int k = lanes.lane; k < length; k += lanes.size) {
        const real4 coupling = unpackBfloat16(couplings[row + k]);
        const Vectors source = loadPacked(sources, entryIndex(nearLists[row + k]));
        FOR_EACH_SET (set)
            field.of[set] = addCoupledField(field.of[set], coupling, source.of[set]);
    }
    FOR_EACH_SET (set) {
        result.of[set] += laneSum3(lanes.size, field.of[set]) * (weight * polarizability);
        if (lanes.leads)
            results[PACKED_INDEX(lanes.sorted, set)] = packBfloat16(withW(result.of[set], 0));
    }
}
