// Builds the pair lists of pairLoop.cc. They are built anew for each evaluation, so they have no skin, cannot go
// stale, and depend on the current positions alone.
#include "neighbors/pairLists.cc"
#include "primitives/failures.cc"

typedef struct {
    GLOBAL int* entries;
    int capacity;
    int length; // goes on counting beyond the capacity
} Row;

typedef struct {
    int atom;
    Partners partners;
    real2 range;
    real cutoff2;
    unsigned int members, earlier; // the lane group's threads in the warp, and those of them before this one
    Row far, near;
    GLOBAL const real2* ranges;
    GLOBAL const real4* polarities;
    GLOBAL int* coincidentWith;
    GLOBAL Status* status;
} Visitor;

// Appends the entries of the lanes that take part, in the order of the lanes.
FUNCTION void append(const Visitor* v, Row* row, bool takesPart, int entry) {
    const unsigned int votes = WARP_VOTES(takesPart);
    const int place = row->length + POPCOUNT(votes & v->earlier);
    if (takesPart & (place < row->capacity))
        row->entries[place] = entry;
    row->length += POPCOUNT(votes & v->members);
}

FUNCTION bool interact(Polarity a, Polarity b, real4 scale) {
    const bool polarizeA = a.polarizability > 0, polarizeB = b.polarizability > 0;
    return (a.hasMoments && b.hasMoments && scale.x != 0) ||
           (((polarizeA && b.hasMoments) || (polarizeB && a.hasMoments)) && (scale.y != 0 || scale.z != 0)) ||
           (polarizeA && polarizeB && scale.w != 0 && (MUTUAL || EXTRAPOLATED) && !GIVEN_DIPOLES);
}

FUNCTION void inspectClosePair(Visitor* v, int j, int particle, real r2, real4 scale) {
    if (!interact(loadPolarity(v->polarities, v->atom), loadPolarity(v->polarities, j), scale))
        return;
    v->status->extreme = 1;
    if (r2 < MIN_SEPARATION * MIN_SEPARATION) {
        v->coincidentWith[v->partners.particle] = particle;
        reportFailure(v->status, SetupPass, CoincidentSites, v->partners.particle);
    }
}

typedef struct __attribute__((aligned(16))) {
    real2 range;
    int particle;
} Neighbor;

FUNCTION Neighbor describeNeighbor(const Visitor* v, int j, Position position) {
    const Neighbor neighbor = {v->ranges[j], particleOf(position)};
    return neighbor;
}

FUNCTION void visit(Visitor* v, LaneGroup lanes, int j, Neighbor neighbor, real3 r) {
    const real r2 = squaredLength(r);
    const bool near = isNear(r2, v->range, neighbor.range), close = r2 < EXTREME_DISTANCE * EXTREME_DISTANCE;
    bool listed = r2 <= v->cutoff2;
    if (listed & (close | mayBePartner(v->partners, neighbor.particle))) {
        listed = !isSelfOrPartner(v->partners, neighbor.particle);
        if (listed && close)
            inspectClosePair(v, j, neighbor.particle, r2, make_real4(1, 1, 1, 1));
    }
    append(v, &v->near, listed & near, j);
    if (PERIODIC)
        append(v, &v->far, listed & !near, j);
}

#include "neighbors/search.cc"

KERNEL void BOUNDED(SEARCH_BLOCKS) buildPairLists(RANGE_ARGS, PAIR_ARGS, GLOBAL const int* RESTRICT cellStarts,
                                                  real cutoff, GLOBAL int* RESTRICT coincidentWith, STATUS_ARG) {
    SEARCH_BUFFERS;
    const LaneGroup lanes = JOIN_LANE_GROUP(SEARCH_LANES);
    const Position position = positions[lanes.sorted];
    const int particle = particleOf(position);
    Visitor v = {lanes.sorted,
                 PARTNERS_OF(particle),
                 ranges[lanes.sorted],
                 lanes.active ? squaredCutoff(cutoff, box) : -1,
                 laneMask(lanes),
                 laneMask(lanes) & ((1u << LOCAL_ID % WARP_SIZE) - 1),
                 {farLists + (size_t)lanes.sorted * farCapacity, farCapacity, 0},
                 {nearLists + (size_t)lanes.sorted * nearCapacity, nearCapacity, 0},
                 ranges,
                 polarities,
                 coincidentWith,
                 status};

    // The scaled pairs come first, from the table, each with its class.
    const int end = partnerStarts[particle + 1];
    for (int k = partnerStarts[particle] + lanes.lane; WARP_ANY(k < end); k += lanes.size) {
        const int entry = k < end ? partnerEntries[k] : particle;
        const int j = sortedIndex[entryIndex(entry)];
        const real r2 = squaredLength(separation(position, positions[j], box));
        const bool listed = k < end && r2 <= v.cutoff2;
        if (listed && r2 < EXTREME_DISTANCE * EXTREME_DISTANCE)
            inspectClosePair(&v, j, entryIndex(entry), r2, scales[entryClass(entry)]);
        append(&v, &v.near, listed, entry - entryIndex(entry) + j);
    }
    searchAround(&v, lanes, cutoff, numAtoms, positions, cellStarts, box, searchBuffers);

    if (!lanes.leads)
        return;
    listLengths[lanes.sorted] = make_int2(PERIODIC ? v.far.length : numAtoms, v.near.length);
    if (v.far.length > farCapacity || v.near.length > nearCapacity) {
        ATOMIC_MAX(&status->farNeeded, v.far.length);
        ATOMIC_MAX(&status->nearNeeded, v.near.length);
        abortAfterPass(status, SetupPass);
    }
}
