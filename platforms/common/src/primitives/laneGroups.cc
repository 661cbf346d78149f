// A lane group is the threads that share the work of one atom: a power of two of them, within one warp. Where the back
// end has no warp operations, WARP_SIZE and every lane group's size are 1. All threads of a warp must reach each
// operation on lane groups, so a lane group with no atom left works on the last one again and stores nothing.
#include "primitives/tensors.cc"

// The atoms of one launch. Long kernels are launched in parts, so that none trips a display's watchdog.
#define RANGE_ARGS int firstAtom, int endAtom
#define JOIN_LANE_GROUP(size) joinLaneGroup(firstAtom, endAtom, size)

typedef struct {
    int size, lane;
    int sorted; // the atom's index in the spatial order
    bool active;
    bool leads; // whether this thread stores the lane group's result
} LaneGroup;

FUNCTION LaneGroup joinLaneGroup(int firstAtom, int endAtom, int size) {
    const unsigned int thread = GLOBAL_ID;
    const int atom = firstAtom + thread / size;
    LaneGroup lanes;
    lanes.size = size;
    lanes.lane = thread % size;
    lanes.sorted = min(atom, endAtom - 1);
    lanes.active = atom < endAtom;
    lanes.leads = lanes.active && lanes.lane == 0;
    return lanes;
}

// Sums in a fixed order, so the same input gives the same bits.
FUNCTION real laneSum(int size, real value) {
#pragma unroll
    for (int distance = size / 2; distance > 0; distance /= 2)
        value += SHUFFLE_XOR(value, distance);
    return value;
}

FUNCTION real3 laneSum3(int size, real3 v) {
    return make_real3(laneSum(size, v.x), laneSum(size, v.y), laneSum(size, v.z));
}

FUNCTION Tensor laneSumTensor(int size, Tensor t) {
    const Tensor sum = {laneSum(size, t.xx), laneSum(size, t.xy), laneSum(size, t.xz),
                        laneSum(size, t.yy), laneSum(size, t.yz), laneSum(size, t.zz)};
    return sum;
}

FUNCTION Matrix laneSumMatrix(int size, Matrix m) {
    const Matrix sum = {laneSum3(size, m.x), laneSum3(size, m.y), laneSum3(size, m.z)};
    return sum;
}

// The largest value in a warp.
FUNCTION real warpMax(real value) {
#pragma unroll
    for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2)
        value = fmax(value, SHUFFLE_XOR(value, distance));
    return value;
}

// A bit for each thread of the warp that is in this lane group.
FUNCTION Votes laneMask(LaneGroup lanes) {
    return (~(Votes)0 >> (8 * (int)sizeof(Votes) - lanes.size)) << (LOCAL_ID % WARP_SIZE - lanes.lane);
}

// A bit for each thread of the warp that comes before this one.
FUNCTION Votes earlierLanes() {
    return ((Votes)1 << LOCAL_ID % WARP_SIZE) - 1;
}
