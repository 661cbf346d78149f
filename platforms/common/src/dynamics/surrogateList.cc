// Lists the surrogate's pairs, from both ends. The list and its order of the atoms serve all the middle steps of a
// step.
#include "neighbors/partners.cc"
#include "neighbors/verletList.cc"
#include "primitives/failures.cc"

typedef struct {
    Partners partners;
    real cutoff2;
    Votes members, earlier; // the lane group's threads in the warp, and those of them before this one
    GLOBAL int* row;
    int capacity;
    int length; // goes on counting beyond the capacity
} Visitor;

typedef struct {
    int particle;
} Neighbor;

FUNCTION Neighbor describeNeighbor(const Visitor* v, int j, Position position) {
    const Neighbor neighbor = {particleOf(position)};
    return neighbor;
}

FUNCTION void append(Visitor* v, bool takesPart, int entry) {
    const Votes votes = WARP_VOTES(takesPart);
    const int place = v->length + POPCOUNT(votes & v->earlier);
    if (takesPart & (place < v->capacity))
        v->row[place] = entry;
    v->length += POPCOUNT(votes & v->members);
}

FUNCTION void visit(Visitor* v, LaneGroup lanes, int j, Neighbor neighbor, real3 r) {
    bool listed = squaredLength(r) <= v->cutoff2;
    if (listed & mayBePartner(v->partners, neighbor.particle))
        listed = !isSelfOrPartner(v->partners, neighbor.particle);
    append(v, listed, j);
}

#include "neighbors/search.cc"

// It also copies the order, which other evaluations may change within the step. longest gets the length of any row that
// does not fit, or 1 if the Verlet list has overflowed.
KERNEL void BOUNDED(SEARCH_BLOCKS)
listSurrogatePairs(RANGE_ARGS, ORDER_ARGS, VERLET_ARGS, GLOBAL const int* RESTRICT contextSlots, PARTNER_ARGS,
                   real cutoff, int capacity, GLOBAL int* RESTRICT rows, GLOBAL int* RESTRICT rowLengths,
                   GLOBAL int* RESTRICT longest, GLOBAL Position* RESTRICT keptPositions,
                   GLOBAL int* RESTRICT keptIndex, GLOBAL int* RESTRICT keptSlots, FLIGHT_ARG) {
    SEARCH_BUFFERS;
    const LaneGroup lanes = JOIN_LANE_GROUP(SEARCH_LANES);
    const Position position = positions[lanes.sorted];
    const int particle = particleOf(position);
    if (lanes.leads) {
        keptPositions[lanes.sorted] = position;
        keptIndex[particle] = lanes.sorted;
        keptSlots[particle] = max(contextSlots[particle], 0);
    }
    Visitor v = {PARTNERS_OF(particle),
                 !lanes.active ? -1 : (PERIODIC ? squaredCutoff(cutoff, box) : cutoff * cutoff),
                 laneMask(lanes),
                 laneMask(lanes) & earlierLanes(),
                 rows + (size_t)lanes.sorted * capacity,
                 capacity,
                 0};
    // The scaled pairs come first, each with its class. Class 1 does not interact.
    const int end = lanes.active ? partnerStarts[particle + 1] : 0;
    for (int k = partnerStarts[particle] + lanes.lane; WARP_ANY(k < end); k += lanes.size) {
        const int entry = k < end ? partnerEntries[k] : particle;
        append(&v, k < end && entryClass(entry) != 1, entry - entryIndex(entry) + sortedIndex[entryIndex(entry)]);
    }
    SEARCH_AROUND(&v, lanes, cutoff, cutoff, positions);
    if (!lanes.leads)
        return;
    rowLengths[lanes.sorted] = min(v.length, capacity);
    if (v.length > capacity || VERLET_LIST_OVERFLOWED) {
        ATOMIC_MAX(longest, v.length > capacity ? v.length : 1);
        stallFlight(flight);
    }
}
