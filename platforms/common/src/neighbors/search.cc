// The search for neighbours, which all forces use.
//
// A warp sifts the row of its cluster in the Verlet list. It collects what is now in range of any of its atoms in a
// small buffer, and each lane group then goes through the buffer for its own atom. Lane groups have SEARCH_LANES.
//
// Before including this file, define the types Visitor and Neighbor, and
//     Neighbor describeNeighbor(const Visitor*, int j, Position of j)
//     void visit(Visitor*, LaneGroup, int j, Neighbor, real3 vector to j).
// A lane group visits each image of an atom that may be in range once. All threads of a warp call visit() together;
// those that have no atom left are given one that lies FAR_AWAY.
#include "neighbors/partners.cc"
#include "neighbors/verletList.cc"

typedef struct __attribute__((aligned(16))) {
    real x, y, z; // nm from the cluster's first atom
    int j;
} Candidate;

#define BATCH_SIZE WARP_SIZE
#define BUFFER_SIZE (BATCH_SIZE + WARP_SIZE)

// What a warp keeps in local memory.
typedef struct {
    Candidate candidates[BUFFER_SIZE];
    Neighbor neighbors[BUFFER_SIZE];
} SearchBuffer;

// A kernel that searches declares this, and has BOX_ARG and VERLET_ARGS. The positions may be those of sites that lie
// beside the atoms. The radius is between those, and the reach is what the force has asked of the list, both in nm.
#define SEARCH_BUFFERS LOCAL SearchBuffer searchBuffers[PERIODIC ? BLOCK_SIZE / WARP_SIZE : 1]
#define SEARCH_AROUND(visitor, lanes, radius, reach, positions)                                                        \
    searchAround(visitor, lanes, radius, reach, numAtoms, positions, box, VERLET_VALUES, searchBuffers)

#define SEARCH_ARGS                                                                                                    \
    Visitor *visitor, LaneGroup lanes, real radius, real reach, int numAtoms,                                          \
        GLOBAL const Position *RESTRICT positions, BOX_ARG, VERLET_ARGS, LOCAL_ARG SearchBuffer *buffers

#if PERIODIC

typedef struct {
    real3 ownPlace; // of this lane group's atom, in nm from the cluster's first
    LOCAL_ARG SearchBuffer* buffer;
    int buffered;
} Search;

FUNCTION void push(Search* search, bool takesPart, real3 place, int j, Neighbor neighbor) {
    const Votes votes = WARP_VOTES(takesPart);
    const int k = search->buffered + POPCOUNT(votes & earlierLanes());
    const Candidate candidate = {place.x, place.y, place.z, j};
    if (takesPart) {
        search->buffer->candidates[k] = candidate;
        search->buffer->neighbors[k] = neighbor;
    }
    search->buffered += POPCOUNT(votes);
}

// The last turn of a lane group may reach beyond the count.
FUNCTION void visitBuffer(Search* search, Visitor* visitor, LaneGroup lanes, int count) {
    WARP_BARRIER;
    LOCAL_ARG const Candidate* candidates = search->buffer->candidates + lanes.lane;
    LOCAL_ARG const Neighbor* neighbors = search->buffer->neighbors + lanes.lane;
#pragma unroll 4
    for (int k = 0; k < count; k += lanes.size) {
        const Candidate c = candidates[k];
        visit(visitor, lanes, c.j, neighbors[k], make_real3(c.x, c.y, c.z) - search->ownPlace);
    }
    WARP_BARRIER;
}

// Visits a whole batch, and moves what is left to the front.
FUNCTION void visitBatch(Search* search, Visitor* visitor, LaneGroup lanes) {
    visitBuffer(search, visitor, lanes, BATCH_SIZE);
    const int lane = LOCAL_ID % WARP_SIZE;
    search->buffered -= BATCH_SIZE;
    if (lane < search->buffered) {
        search->buffer->candidates[lane] = search->buffer->candidates[BATCH_SIZE + lane];
        search->buffer->neighbors[lane] = search->buffer->neighbors[BATCH_SIZE + lane];
    }
    WARP_BARRIER;
}

FUNCTION void searchAround(SEARCH_ARGS) {
    const int lane = LOCAL_ID % WARP_SIZE, first = lanes.sorted / CLUSTER_SIZE * CLUSTER_SIZE;
    GLOBAL const int* row = verletRows + (size_t)(first / CLUSTER_SIZE) * verletCapacity;
    const int2 lengths = verletLengths[first / CLUSTER_SIZE];
    const int length = lengths.x + ((float)reach > sortState->innerReach ? lengths.y : 0);
#define ENTRY_AT(k) ((k) < length ? row[(k) < lengths.x ? (k) : verletCapacity - length + (k)] : first)
    int entry = ENTRY_AT(lane);
    const Position origin = positions[first];
    Search search = {zero3(), buffers + LOCAL_ID / WARP_SIZE, 0};
    Cluster cluster;
#pragma unroll
    for (int k = 1; k < CLUSTER_SIZE; k++) {
        const int i = min(first + k, numAtoms - 1);
        cluster.places[k] = towardsImage(origin, positions[i], ownEntries[i], box);
        if (i == lanes.sorted)
            search.ownPlace = cluster.places[k];
    }
    radius += box->slack;
    for (int done = 0; done < length; done += WARP_SIZE) {
        const int j = entryIndex(entry);
        const Position position = positions[j];
        const Neighbor neighbor = describeNeighbor(visitor, j, position);
        const real3 place = towardsImage(origin, position, entry, box);
        entry = ENTRY_AT(done + WARP_SIZE + lane);
        push(&search, (done + lane < length) & (squaredGap(&cluster, place) <= radius * radius), place, j, neighbor);
        if (search.buffered >= BATCH_SIZE)
            visitBatch(&search, visitor, lanes);
    }
    const int remaining = search.buffered;
    push(&search, true, make_real3(FAR_AWAY, 0, 0), lanes.sorted,
         describeNeighbor(visitor, lanes.sorted, positions[lanes.sorted]));
    visitBuffer(&search, visitor, lanes, remaining);
}
#else
FUNCTION void searchAround(SEARCH_ARGS) {
    const Position own = positions[lanes.sorted];
#pragma unroll 2
    for (int first = 0; first < numAtoms; first += lanes.size) {
        const int j = min(first + lanes.lane, numAtoms - 1);
        const Position position = positions[j];
        const real3 r = first + lanes.lane < numAtoms ? separation(own, position, box) : make_real3(FAR_AWAY, 0, 0);
        visit(visitor, lanes, j, describeNeighbor(visitor, j, position), r);
    }
}
#endif
