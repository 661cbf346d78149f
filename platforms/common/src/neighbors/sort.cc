// Puts the atoms in the plugin's own order: by row of cells (z, then y), then by x, then by index in the System.
// Without a box, it is the System's.
//
// The order and the Verlet list follow from the atoms' anchors, for as long as no atom is more than half the skin from
// its own. `positions` then follows the atoms from there, even out of the brick, and nothing needs sorting. Otherwise
// they follow from the positions, and the forces of a step make those the anchors. So a query leaves no trace.

#include "neighbors/contextPositions.cc"
#include "primitives/laneGroups.cc"

// Keys order a row more finely than its cells do.
#define KEYS_PER_CELL 256

// Atomics on neighbouring counters would wait for each other.
#define ROW_SIZE(row) rowSizes[(row)*COUNTER_PITCH]

FUNCTION int binOf(coord c, int numBins) {
    return min(numBins - 1, (int)(c * (numBins / (real)EDGE)));
}

FUNCTION int rowOf(Position p, BOX_ARG) {
    return binOf(p.z, box->cellsZ) * box->cellsY + binOf(p.y, box->cellsY);
}

FUNCTION mixed nearestToZero(mixed a, mixed b, mixed c) {
    a = fabs(b) < fabs(a) ? b : a;
    return fabs(c) < fabs(a) ? c : a;
}

FUNCTION Position imageNear(Position near, Position p, BOX_ARG) {
    const coord c = nearestImage(p.z - near.z), y = p.y - c * box->shearCy;
    const coord b = nearestImage(y - near.y), x = p.x - c * box->shearCx - b * box->shearBx;
    return makePosition(plusEdges(x, -(int)nearestImage(x - near.x)), plusEdges(y, -(int)b), plusEdges(p.z, -(int)c),
                        p.w);
}

// Reads OpenMM's positions into System order. contextSlots gets where OpenMM holds each particle, or -1 if its
// position is unusable. Without a box, positions are measured from an origin near the atoms. It comes from three of
// them, in case one has flown off.
KERNEL void loadPositions(int numAtoms, BOX_ARG, CONTEXT_ARGS, GLOBAL mixed4* RESTRICT loaded,
                          GLOBAL Position* RESTRICT positions, GLOBAL int* RESTRICT contextSlots,
                          GLOBAL mixed4* RESTRICT origin, GLOBAL Position* RESTRICT current,
                          GLOBAL const Position* RESTRICT anchors, GLOBAL const int* RESTRICT sortedIndex,
                          SORT_STATE_ARG, int hasAnchors) {
    const int slot = GLOBAL_ID;
    if (slot >= numAtoms)
        return;
    const int particle = particleInSlot[slot];
    mixed4 p = CONTEXT_POSITION(slot);
    loaded[particle] = p;
    const bool usable = fabs(p.x) <= MAX_COORDINATE && fabs(p.y) <= MAX_COORDINATE && fabs(p.z) <= MAX_COORDINATE;
    contextSlots[particle] = usable ? slot : -1;
#if !PERIODIC
    const mixed4 a = CONTEXT_POSITION(0), b = CONTEXT_POSITION(numAtoms / 2), c = CONTEXT_POSITION(numAtoms - 1);
    const mixed4 first =
        make_mixed4(nearestToZero(a.x, b.x, c.x), nearestToZero(a.y, b.y, c.y), nearestToZero(a.z, b.z, c.z), 0);
    if (slot == 0)
        *origin = first;
    p = make_mixed4(p.x - first.x, p.y - first.y, p.z - first.z, 0);
#endif
    if (!usable) // Scattered, so that a structure full of NaN does not crowd into one cell.
        p = make_mixed4(REAL(0.371) * (slot % 251), REAL(0.413) * (slot % 257), REAL(0.457) * (slot % 263), 0);
    const Position position = encodePosition(p.x, p.y, p.z, particle, box);
#if PERIODIC
    const Position anchor = anchors[particle];
    if (!hasAnchors || squaredLength(separation(anchor, position, box)) > box->maxDrift * box->maxDrift)
        sortState->hasLeft = 1;
    current[particle] = position;
    positions[sortedIndex[particle]] = imageNear(anchor, position, box);
#else
    positions[particle] = position;
#endif
}

#if PERIODIC
FUNCTION bool needsSorting(SORT_STATE_ARG) {
    return sortState->hasLeft || !sortState->isAnchored;
}

// unsorted gets the positions to sort by.
KERNEL void countRows(int numAtoms, BOX_ARG, GLOBAL const Position* RESTRICT current, GLOBAL Position* RESTRICT anchors,
                      GLOBAL Position* RESTRICT unsorted, GLOBAL int* RESTRICT rowSizes, GLOBAL int* RESTRICT arrivals,
                      SORT_STATE_ARG, int isStep) {
    const int particle = GLOBAL_ID;
    if (particle >= numAtoms || !needsSorting(sortState))
        return;
    const Position p = sortState->hasLeft ? current[particle] : anchors[particle];
    unsorted[particle] = p;
    if (isStep)
        anchors[particle] = p;
    arrivals[particle] = ATOMIC_ADD_INT(&ROW_SIZE(rowOf(p, box)), 1);
}

// One block turns the sizes of the rows into their starts, and clears them for the next time.
KERNEL void findRowStarts(BOX_ARG, GLOBAL int* RESTRICT rowSizes, GLOBAL int* RESTRICT rowStarts, SORT_STATE_ARG,
                          int isStep) {
    LOCAL int shares[BLOCK_SIZE];
    const bool isDue = needsSorting(sortState);
    const int thread = LOCAL_ID, numRows = isDue ? box->cellsY * box->cellsZ : 0;
    const int rowsEach = (numRows + BLOCK_SIZE - 1) / BLOCK_SIZE;
    const int first = min(numRows, thread * rowsEach), end = min(numRows, first + rowsEach);
    int share = 0;
    for (int row = first; row < end; row++)
        share += ROW_SIZE(row);
    shares[thread] = share;
    SYNC_THREADS;
    int start = 0;
    for (int other = 0; isDue && other < thread; other++)
        start += shares[other];
    for (int row = first; row < end; row++) {
        rowStarts[row] = start;
        start += ROW_SIZE(row);
        ROW_SIZE(row) = 0;
    }
    if (thread < BLOCK_SIZE - 1)
        return;
    sortState->isDue = isDue;
    if (isDue) {
        rowStarts[numRows] = start;
        sortState->isAnchored = isStep || !sortState->hasLeft;
        sortState->hasLeft = sortState->rowNeeded = 0;
    }
}

KERNEL void groupByRow(int numAtoms, BOX_ARG, GLOBAL const Position* RESTRICT unsorted,
                       GLOBAL const int* RESTRICT rowStarts, GLOBAL const int* RESTRICT arrivals,
                       GLOBAL mm_ulong* RESTRICT keys, SORT_STATE_ARG) {
    const int particle = GLOBAL_ID;
    if (particle >= numAtoms || !sortState->isDue)
        return;
    const Position p = unsorted[particle];
    const mm_ulong bin = binOf(p.x, box->cellsX * KEYS_PER_CELL);
    keys[rowStarts[rowOf(p, box)] + arrivals[particle]] = (bin << 32) | particle;
}

FUNCTION int placeOfKey(mm_ulong key, int row, GLOBAL const int* RESTRICT rowStarts,
                        GLOBAL const mm_ulong* RESTRICT keys) {
    const int start = rowStarts[row], end = rowStarts[row + 1];
    int place = start;
#pragma unroll 8
    for (int k = start; k < end; k++)
        place += keys[k] < key ? 1 : 0;
    return place;
}

// The first numAtoms threads each place an atom. The others each find where a cell starts; a row has one more entry
// than cells, for its end.
KERNEL void sortRows(RANGE_ARGS, int numAtoms, BOX_ARG, GLOBAL const Position* RESTRICT unsorted,
                     GLOBAL const int* RESTRICT rowStarts, GLOBAL const mm_ulong* RESTRICT keys,
                     GLOBAL Position* RESTRICT positions, GLOBAL int* RESTRICT sortedIndex,
                     GLOBAL int* RESTRICT cellStarts, GLOBAL Position* RESTRICT sortedAt,
                     GLOBAL const Position* RESTRICT current, SORT_STATE_ARG) {
    const int thread = firstAtom + GLOBAL_ID;
    if (thread >= endAtom || !sortState->isDue)
        return;
    if (thread < numAtoms) {
        const mm_ulong key = keys[thread];
        const Position p = unsorted[(int)key];
        const int place = placeOfKey(key, rowOf(p, box), rowStarts, keys);
        sortedAt[place] = p;
        positions[place] = imageNear(p, current[(int)key], box);
        sortedIndex[(int)key] = place;
        return;
    }
    const int cell = thread - numAtoms, row = cell / (box->cellsX + 1);
    if (row < box->cellsY * box->cellsZ) {
        const mm_ulong bin = (cell - row * (box->cellsX + 1)) * KEYS_PER_CELL;
        cellStarts[cell] = placeOfKey(bin << 32, row, rowStarts, keys);
    }
}
#endif
