// The search for neighbours, which all forces use.
//
// The atoms of a warp are close together in the sorted order. The warp collects all that lies within range of their
// bounding box in a small buffer, and each lane group then goes through the buffer for its own atom. The buffer's size
// is fixed, whatever the density.
//
// Before including this file, define the types Visitor and Neighbor, and
//     Neighbor describeNeighbor(const Visitor*, int j, Position of j)
//     void visit(Visitor*, LaneGroup, int j, Neighbor, real3 vector to j).
// A lane group visits each image of an atom that may be in range once. All threads of a warp call visit() together;
// those that have no atom left are given one that lies FAR_AWAY.
#include "neighbors/box.cc"
#include "primitives/laneGroups.cc"

typedef struct __attribute__((aligned(16))) {
    real x, y, z; // nm from the centre of the bounding box
    int j;
} Candidate;

#define BATCH_SIZE WARP_SIZE
#define BUFFER_SIZE (BATCH_SIZE + WARP_SIZE)

// Consecutive atoms in one copy of the brick, and the centre of the bounding box as that copy sees it.
typedef struct {
    int begin, end;
    coord x, y, z;
} Run;

// The cells [first, end) of one row that the search may reach. They are counted on through the copies of the brick.
typedef struct {
    int first, end;
    int row, imageB, imageC;
} CellSpan;

// The rows of cells around the bounding box.
typedef struct {
    coord x, y, z;                   // the centre of the box
    real centreX, centreY, centreZ;  // the same in cells
    real cellX, cellY, cellZ, spanY; // the size of a cell in nm, and the range along y in cells
    int firstZ, rowsPerLayer, numRows;
} Region;

// What a warp keeps in local memory. The last three are rarely needed, and would otherwise take up registers.
typedef struct {
    Candidate candidates[BUFFER_SIZE];
    Neighbor neighbors[BUFFER_SIZE];
    Run runs[WARP_SIZE];
    CellSpan spans[WARP_SIZE];
    Region region;
} SearchBuffer;

// A kernel that searches declares this.
#define SEARCH_BUFFERS LOCAL SearchBuffer searchBuffers[PERIODIC ? BLOCK_SIZE / WARP_SIZE : 1]
#define SEARCH_ARGS                                                                                                    \
    Visitor *visitor, LaneGroup lanes, real radius, int numAtoms, GLOBAL const Position *RESTRICT positions,           \
        GLOBAL const int *RESTRICT cellStarts, BOX_ARG, LOCAL_ARG SearchBuffer *buffers

#if PERIODIC
typedef struct {
    real3 halfSize; // nm
    real3 ownPlace; // of this lane group's atom, in nm from the centre
    real radius2;
    LOCAL_ARG SearchBuffer* buffer;
    int buffered;
    Votes earlierLanes;
} Search;

FUNCTION real3 warpMax3(real3 v, int numLanes) {
    return make_real3(warpMax(v.x, numLanes), warpMax(v.y, numLanes), warpMax(v.z, numLanes));
}

// Returns the centre.
FUNCTION Position boundWarp(Search* search, LaneGroup lanes, GLOBAL const Position* RESTRICT positions, BOX_ARG) {
    const Position first = positions[SHUFFLE_INT(lanes.sorted, 0)];
    const real3 place = separation(first, positions[lanes.sorted], box);
    const real3 high = warpMax3(place, lanes.size), low = -warpMax3(-place, lanes.size);
    const Position centre = displaced(first, (high + low) * REAL(0.5), box);
    search->halfSize = (high - low) * REAL(0.5);
    search->ownPlace = place - directSeparation(first, centre, box);
    return centre;
}

FUNCTION void push(Search* search, bool takesPart, real3 place, int j, Neighbor neighbor) {
    const Votes votes = WARP_VOTES(takesPart);
    const int k = search->buffered + POPCOUNT(votes & search->earlierLanes);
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

// Buffers those atoms of each lane's run that are within range of the bounding box.
FUNCTION void collectRuns(Search* search, Visitor* visitor, LaneGroup lanes, Run own,
                          GLOBAL const Position* RESTRICT positions, BOX_ARG) {
    const int lane = LOCAL_ID % WARP_SIZE;
    const Votes votes = WARP_VOTES(own.begin < own.end);
    WARP_BARRIER;
    if (own.begin < own.end)
        search->buffer->runs[POPCOUNT(votes & search->earlierLanes)] = own;
    WARP_BARRIER;
    for (int k = POPCOUNT(votes) - 1; k >= 0; k--) {
        const Run run = search->buffer->runs[k];
        const int end = run.end;
        for (int next = run.begin; next < end; next += WARP_SIZE) {
            const int j = min(next + lane, end - 1);
            const Position position = positions[j];
            const real3 r = directSeparation(makePosition(run.x, run.y, run.z, 0), position, box);
            const real3 gap =
                make_real3(fmax(fabs(r.x) - search->halfSize.x, REAL(0)), fmax(fabs(r.y) - search->halfSize.y, REAL(0)),
                           fmax(fabs(r.z) - search->halfSize.z, REAL(0)));
            push(search, (next + lane < end) & (dot(gap, gap) <= search->radius2), r, j,
                 describeNeighbor(visitor, j, position));
            if (search->buffered >= BATCH_SIZE)
                visitBatch(search, visitor, lanes);
        }
    }
}

FUNCTION int floorToInt(real value) {
    return (int)floor(value);
}

// index/divisor, rounded down.
FUNCTION int floorDivide(int index, int divisor) {
    return floorToInt((index + REAL(0.5)) * (1 / (real)divisor));
}

// Neither the cutoff nor a vdW site's shift is more than half an edge along any axis, whatever the radius. Going
// further would overflow the coordinates.
FUNCTION real reachAlong(real radius, real unit) {
    return fmin(radius, REAL(1.001) * EDGE * unit);
}

FUNCTION Region findRegion(Position centre, real3 halfSize, real radius, BOX_ARG) {
    const real3 cells = make_real3(box->cellsX, box->cellsY, box->cellsZ) * (1 / (real)EDGE);
    Region region = {centre.x, centre.y, centre.z, centre.x * cells.x, centre.y * cells.y, centre.z * cells.z};
    region.cellX = box->unitX / cells.x;
    region.cellY = box->unitY / cells.y;
    region.cellZ = box->unitZ / cells.z;
    region.spanY = (reachAlong(radius, box->unitY) + halfSize.y) / region.cellY;
    const real spanZ = (reachAlong(radius, box->unitZ) + halfSize.z) / region.cellZ;
    region.firstZ = floorToInt(region.centreZ - spanZ);
    region.rowsPerLayer = (int)(2 * region.spanY) + 2;
    region.numRows = (floorToInt(region.centreZ + spanZ) + 1 - region.firstZ) * region.rowsPerLayer;
    return region;
}

// The distance in nm along one axis from the bounding box to a slab of cells.
FUNCTION real gapToCell(real centre, int cell, real cellSize, real halfSize) {
    return fmax(REAL(0), (fabs(centre - cell - REAL(0.5)) - REAL(0.5)) * cellSize - halfSize);
}

// For one of the region's rows.
FUNCTION CellSpan findCellSpan(const Search* search, int index, BOX_ARG) {
    const Region region = search->buffer->region;
    const int layer = floorDivide(index, region.rowsPerLayer), z = region.firstZ + layer;
    CellSpan span;
    span.imageC = floorDivide(z, box->cellsZ);
    const real centreY = region.centreY - (TRICLINIC ? span.imageC * (box->shearCy * (box->cellsY / (real)EDGE)) : 0);
    const int y = floorToInt(centreY - region.spanY) + index - layer * region.rowsPerLayer;
    span.imageB = floorDivide(y, box->cellsY);
    span.row = (z - span.imageC * box->cellsZ) * box->cellsY + y - span.imageB * box->cellsY;
    const real shearX = span.imageB * (real)box->shearBx + span.imageC * (real)box->shearCx;
    const real centreX = region.centreX - (TRICLINIC ? shearX * (box->cellsX / (real)EDGE) : 0);

    const real gapY = gapToCell(centreY, y, region.cellY, search->halfSize.y);
    const real gapZ = gapToCell(region.centreZ, z, region.cellZ, search->halfSize.z);
    const real along2 = search->radius2 - gapY * gapY - gapZ * gapZ;
    const real along = (reachAlong(SQRT(fmax(REAL(0), along2)), box->unitX) + search->halfSize.x) / region.cellX;
    span.first = floorToInt(centreX - along);
    span.end = along2 < 0 || y > centreY + region.spanY || index >= region.numRows ? span.first
                                                                                   : floorToInt(centreX + along) + 1;
    return span;
}

// Takes the part of a span that lies in one copy of the brick.
FUNCTION Run takeRun(LOCAL_ARG CellSpan* span, LOCAL_ARG const Region* region, GLOBAL const int* RESTRICT cellStarts,
                     BOX_ARG) {
    Run run = {0, 0, 0, 0, 0};
    if (span->first < span->end) {
        const int imageA = floorDivide(span->first, box->cellsX), origin = imageA * box->cellsX;
        const int stop = min(span->end, origin + box->cellsX), rowStart = span->row * (box->cellsX + 1);
        run.begin = cellStarts[rowStart + span->first - origin];
        run.end = cellStarts[rowStart + stop - origin];
        run.x = region->x - imageA * EDGE;
        run.y = region->y - span->imageB * EDGE;
        run.z = region->z - span->imageC * EDGE;
#if TRICLINIC
        run.x -= span->imageB * box->shearBx + span->imageC * box->shearCx;
        run.y -= span->imageC * box->shearCy;
#endif
        span->first = stop;
    }
    return run;
}

FUNCTION void searchAround(SEARCH_ARGS) {
    const int lane = LOCAL_ID % WARP_SIZE;
    radius += box->slack;
    Search search;
    search.radius2 = radius * radius;
    search.buffer = buffers + LOCAL_ID / WARP_SIZE;
    search.buffered = 0;
    search.earlierLanes = earlierLanes();
    const Position centre = boundWarp(&search, lanes, positions, box);
    LOCAL_ARG Region* region = &search.buffer->region;
    if (lane == 0)
        *region = findRegion(centre, search.halfSize, radius, box);
    WARP_BARRIER;

    // Each lane takes a row.
    for (int done = 0; done < region->numRows; done += WARP_SIZE) {
        LOCAL_ARG CellSpan* span = &search.buffer->spans[lane];
        *span = findCellSpan(&search, done + lane, box);
        while (WARP_ANY(span->first < span->end))
            collectRuns(&search, visitor, lanes, takeRun(span, region, cellStarts, box), positions, box);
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
