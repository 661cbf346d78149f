// The Verlet list, which all forces share.
//
// A cluster is the consecutive atoms that one warp searches for. Its row has each image of an atom that lay within a
// force's reach and the skin of any of them, when the atoms were last sorted. Those of the shorter reaches fill the row
// from its beginning, and those that only the longest needs fill it from its end.

#include "neighbors/box.cc"
#include "primitives/laneGroups.cc"

#define CLUSTER_SIZE (WARP_SIZE / SEARCH_LANES)

// verletLengths has the lengths of a row's two parts. ownEntries has each atom's image that is near its cluster.
#define VERLET_ARGS                                                                                                    \
    int verletCapacity, GLOBAL int *RESTRICT verletRows, GLOBAL int2 *RESTRICT verletLengths,                          \
        GLOBAL int *RESTRICT ownEntries, SORT_STATE_ARG
#define VERLET_VALUES verletCapacity, verletRows, verletLengths, ownEntries, sortState
#define VERLET_LIST_OVERFLOWED (sortState->rowNeeded > verletCapacity)

#if PERIODIC

// An entry has an index, and above it the multiples of the box vectors a, b and c that give the image. Coordinates wrap
// around every four edges, so two bits are enough for a.
FUNCTION int imageBits(int a, int b, int c) {
    return (int)((unsigned int)((a & 3) | (b & 7) << 2 | (c & 7) << 5) << INDEX_BITS);
}

// The vector, in nm, from a position to the image of another that an entry names.
FUNCTION real3 towardsImage(Position from, Position to, int entry, BOX_ARG) {
    const int a = entry >> INDEX_BITS & 3, b = (int)((unsigned int)entry << 3) >> 29, c = entry >> 29;
    coord dx = to.x - from.x, dy = to.y - from.y;
#if TRICLINIC
    dx += b * box->shearBx + c * box->shearCx;
    dy += c * box->shearCy;
#endif
    return make_real3(plusEdges(dx, a) * box->unitX, plusEdges(dy, b) * box->unitY,
                      plusEdges(to.z - from.z, c) * box->unitZ);
}

// Where the atoms of a cluster are, in nm from its first.
typedef struct {
    real3 places[CLUSTER_SIZE];
} Cluster;

FUNCTION real squaredGap(const Cluster* cluster, real3 place) {
    real least = squaredLength(place);
#pragma unroll
    for (int k = 1; k < CLUSTER_SIZE; k++)
        least = fmin(least, squaredLength(place - cluster->places[k]));
    return least;
}

#endif
