// Writes down what the search visits within the cutoff: the vector to each neighbour, and its particle in w.
#include "neighbors/verletList.cc"

typedef struct {
    GLOBAL real4* row;
    int capacity, length;
    real cutoff2;
} Visitor;

typedef struct {
    int particle;
} Neighbor;

FUNCTION Neighbor describeNeighbor(const Visitor* v, int j, Position position) {
    const Neighbor neighbor = {particleOf(position)};
    return neighbor;
}

FUNCTION void visit(Visitor* v, LaneGroup lanes, int j, Neighbor neighbor, real3 r) {
    const bool isFound = lanes.active && j != lanes.sorted && squaredLength(r) <= v->cutoff2;
    const Votes votes = WARP_VOTES(isFound) & laneMask(lanes);
    const int place = v->length + POPCOUNT(votes & earlierLanes());
    if (isFound && place < v->capacity)
        v->row[place] = withW(r, neighbor.particle);
    v->length += POPCOUNT(votes);
}

#include "neighbors/search.cc"

KERNEL void findNeighbors(RANGE_ARGS, ORDER_ARGS, VERLET_ARGS, real cutoff, int capacity, GLOBAL real4* RESTRICT found,
                          GLOBAL int* RESTRICT counts, GLOBAL int* RESTRICT particles) {
    SEARCH_BUFFERS;
    const LaneGroup lanes = JOIN_LANE_GROUP(SEARCH_LANES);
    const int particle = particleOf(positions[lanes.sorted]);
    Visitor v = {found + (size_t)particle * capacity, capacity, 0, squaredCutoff(cutoff, box)};
    SEARCH_AROUND(&v, lanes, cutoff, cutoff, positions);
    if (lanes.leads) {
        counts[particle] = v.length;
        particles[lanes.sorted] = particle;
    }
}
