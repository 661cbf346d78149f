// The search for neighbours, which both forces use.
//
// The atoms of a warp are close together in the sorted order. The warp collects all that lies within range of their
// bounding box in a small buffer, and each team then goes through the buffer for its own atom. The buffer's size is
// fixed, whatever the density.
//
// Before including this file, define the types Visitor and Neighbor, and
//     Neighbor describeNeighbor(const Visitor*, int j, Position of j)
//     void visit(Visitor*, Team, int j, Neighbor, real3 vector to j).
// A team visits each image of an atom that may be in range once. All threads of a warp call visit() together; those
// that have no atom left are given one that lies FAR_AWAY.
#include "box.cc"
#include "teams.cc"

typedef struct __attribute__((aligned(16))) {
    real x, y, z; // nm from the centre of the bounding box
    int j;
} Candidate;

#define BATCH_SIZE WARP_SIZE
#define BUFFER_SIZE (BATCH_SIZE + WARP_SIZE)

typedef struct {
    Candidate candidates[BUFFER_SIZE];
    Neighbor neighbors[BUFFER_SIZE];
} SearchBuffer;

// A kernel that searches declares this.
#define SEARCH_BUFFERS LOCAL SearchBuffer searchBuffers[PERIODIC ? BLOCK_SIZE / WARP_SIZE : 1]
#define SEARCH_ARGS                                                                                                    \
    Visitor *visitor, Team team, real radius, int numAtoms, GLOBAL const Position *RESTRICT positions,                 \
        GLOBAL const int *RESTRICT cellStarts, BOX_ARG, LOCAL_ARG SearchBuffer *buffers

#if PERIODIC
typedef struct {
    Position centre;
    real3 halfSize; // nm
    real3 ownPlace; // of this team's atom, in nm from the centre
    real radius2;
    LOCAL_ARG SearchBuffer* buffer;
    int buffered;
    unsigned int earlierLanes;
} Search;

FUNCTION real3 warpMax3(real3 v, int teamSize) {
    return make_real3(warpMax(v.x, teamSize), warpMax(v.y, teamSize), warpMax(v.z, teamSize));
}

FUNCTION void boundWarp(Search* search, Team team, GLOBAL const Position* RESTRICT positions, BOX_ARG) {
    const Position first = positions[SHUFFLE_INT(team.atom, 0)];
    const real3 place = separation(first, positions[team.atom], box);
    const real3 high = warpMax3(place, team.size), low = -warpMax3(-place, team.size);
    search->centre = displaced(first, (high + low) * REAL(0.5), box);
    search->halfSize = (high - low) * REAL(0.5);
    search->ownPlace = place - directSeparation(first, search->centre, box);
}

FUNCTION void push(Search* search, bool takesPart, real3 place, int j, Neighbor neighbor) {
    const unsigned int votes = WARP_VOTES(takesPart);
    const int k = search->buffered + POPCOUNT(votes & search->earlierLanes);
    const Candidate candidate = {place.x, place.y, place.z, j};
    if (takesPart) {
        search->buffer->candidates[k] = candidate;
        search->buffer->neighbors[k] = neighbor;
    }
    search->buffered += POPCOUNT(votes);
}

// The last turn of a team may reach beyond the count.
FUNCTION void visitBuffer(Search* search, Visitor* visitor, Team team, int count) {
    WARP_BARRIER;
    LOCAL_ARG const Candidate* candidates = search->buffer->candidates + team.lane;
    LOCAL_ARG const Neighbor* neighbors = search->buffer->neighbors + team.lane;
#pragma unroll 4
    for (int k = 0; k < count; k += team.size) {
        const Candidate c = candidates[k];
        visit(visitor, team, c.j, neighbors[k], make_real3(c.x, c.y, c.z) - search->ownPlace);
    }
    WARP_BARRIER;
}

// Visits a whole batch, and moves what is left to the front.
FUNCTION void visitBatch(Search* search, Visitor* visitor, Team team) {
    visitBuffer(search, visitor, team, BATCH_SIZE);
    const int lane = LOCAL_ID % WARP_SIZE;
    search->buffered -= BATCH_SIZE;
    if (lane < search->buffered) {
        search->buffer->candidates[lane] = search->buffer->candidates[BATCH_SIZE + lane];
        search->buffer->neighbors[lane] = search->buffer->neighbors[BATCH_SIZE + lane];
    }
}

// Consecutive atoms in one copy of the brick, and the centre as that copy sees it.
typedef struct {
    int begin, end;
    Position centre;
} Run;

// Buffers those atoms of each lane's run that are within range of the bounding box.
FUNCTION void collectRuns(Search* search, Visitor* visitor, Team team, Run own,
                          GLOBAL const Position* RESTRICT positions, BOX_ARG) {
    const int lane = LOCAL_ID % WARP_SIZE;
    for (unsigned int waiting = WARP_VOTES(own.begin < own.end); waiting != 0;) {
        const int finder = 31 - LEADING_ZEROS(waiting);
        waiting ^= 1u << finder;
        const int end = SHUFFLE_INT(own.end, finder);
        const Position centre = makePosition(SHUFFLE_COORD(own.centre.x, finder), SHUFFLE_COORD(own.centre.y, finder),
                                             SHUFFLE_COORD(own.centre.z, finder), 0);
        for (int next = SHUFFLE_INT(own.begin, finder); next < end; next += WARP_SIZE) {
            const int j = min(next + lane, end - 1);
            const Position position = positions[j];
            const real3 r = directSeparation(centre, position, box);
            const real3 gap =
                make_real3(fmax(fabs(r.x) - search->halfSize.x, REAL(0)), fmax(fabs(r.y) - search->halfSize.y, REAL(0)),
                           fmax(fabs(r.z) - search->halfSize.z, REAL(0)));
            push(search, (next + lane < end) & (dot(gap, gap) <= search->radius2), r, j,
                 describeNeighbor(visitor, j, position));
            if (search->buffered >= BATCH_SIZE)
                visitBatch(search, visitor, team);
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

// The cells [first, end) of one row that the search may reach. They are counted on through the copies of the brick.
typedef struct {
    int first, end;
    int row, imageB, imageC;
} Reach;

// For row y of layer z, which are counted on likewise. The centre is in cells, as that layer sees it.
FUNCTION Reach findReach(const Search* search, int y, int z, real3 centre, real3 cellSize, BOX_ARG) {
    Reach reach;
    reach.imageB = floorDivide(y, box->cellsY);
    reach.imageC = floorDivide(z, box->cellsZ);
    reach.row = (z - reach.imageC * box->cellsZ) * box->cellsY + y - reach.imageB * box->cellsY;
#if TRICLINIC
    centre.x -= (reach.imageB * (real)box->shearBx + reach.imageC * (real)box->shearCx) * (box->cellsX / (real)EDGE);
#endif
    const real gapY = fmax(REAL(0), (fabs(centre.y - y - REAL(0.5)) - REAL(0.5)) * cellSize.y - search->halfSize.y);
    const real gapZ = fmax(REAL(0), (fabs(centre.z - z - REAL(0.5)) - REAL(0.5)) * cellSize.z - search->halfSize.z);
    const real along2 = search->radius2 - gapY * gapY - gapZ * gapZ;
    const real along = (SQRT(fmax(REAL(0), along2)) + search->halfSize.x) / cellSize.x;
    reach.first = floorToInt(centre.x - along);
    reach.end = along2 < 0 ? reach.first : floorToInt(centre.x + along) + 1;
    return reach;
}

// Takes the part of a reach that lies in one copy of the brick.
FUNCTION Run takeRun(Reach* reach, Position centre, GLOBAL const int* RESTRICT cellStarts, BOX_ARG) {
    Run run = {0, 0, centre};
    if (reach->first < reach->end) {
        const int imageA = floorDivide(reach->first, box->cellsX), origin = imageA * box->cellsX;
        const int stop = min(reach->end, origin + box->cellsX), rowStart = reach->row * (box->cellsX + 1);
        run.begin = cellStarts[rowStart + reach->first - origin];
        run.end = cellStarts[rowStart + stop - origin];
        run.centre.x -= imageA * EDGE;
        run.centre.y -= reach->imageB * EDGE;
        run.centre.z -= reach->imageC * EDGE;
#if TRICLINIC
        run.centre.x -= reach->imageB * box->shearBx + reach->imageC * box->shearCx;
        run.centre.y -= reach->imageC * box->shearCy;
#endif
        reach->first = stop;
    }
    return run;
}

FUNCTION void searchAround(SEARCH_ARGS) {
    radius += box->slack;
    Search search;
    search.radius2 = radius * radius;
    search.buffer = buffers + LOCAL_ID / WARP_SIZE;
    search.buffered = 0;
    search.earlierLanes = (1u << LOCAL_ID % WARP_SIZE) - 1;
    boundWarp(&search, team, positions, box);

    const real3 cellsPerCoord = make_real3(box->cellsX, box->cellsY, box->cellsZ) * (1 / (real)EDGE);
    const real3 cellSize =
        make_real3(box->unitX / cellsPerCoord.x, box->unitY / cellsPerCoord.y, box->unitZ / cellsPerCoord.z);
    const real3 centre = make_real3(search.centre.x * cellsPerCoord.x, search.centre.y * cellsPerCoord.y,
                                    search.centre.z * cellsPerCoord.z);
    const real spanY = (radius + search.halfSize.y) / cellSize.y, spanZ = (radius + search.halfSize.z) / cellSize.z;
    const int firstZ = floorToInt(centre.z - spanZ), rowsPerLayer = (int)(2 * spanY) + 2;
    const int numRows = (floorToInt(centre.z + spanZ) + 1 - firstZ) * rowsPerLayer;

    // Each lane takes a row.
    for (int done = 0; done < numRows; done += WARP_SIZE) {
        const int task = done + LOCAL_ID % WARP_SIZE, layer = floorDivide(task, rowsPerLayer), z = firstZ + layer;
        real3 seen = centre;
        if (TRICLINIC)
            seen.y -= floorDivide(z, box->cellsZ) * (box->shearCy * cellsPerCoord.y);
        Reach reach =
            findReach(&search, floorToInt(seen.y - spanY) + task - layer * rowsPerLayer, z, seen, cellSize, box);
        if (task >= numRows)
            reach.end = reach.first;
        while (WARP_ANY(reach.first < reach.end))
            collectRuns(&search, visitor, team, takeRun(&reach, search.centre, cellStarts, box), positions, box);
    }
    const int remaining = search.buffered;
    push(&search, true, make_real3(FAR_AWAY, 0, 0), team.atom,
         describeNeighbor(visitor, team.atom, positions[team.atom]));
    visitBuffer(&search, visitor, team, remaining);
}
#else
FUNCTION void searchAround(SEARCH_ARGS) {
    const Position own = positions[team.atom];
#pragma unroll 2
    for (int first = 0; first < numAtoms; first += team.size) {
        const int j = min(first + team.lane, numAtoms - 1);
        const Position position = positions[j];
        const real3 r = first + team.lane < numAtoms ? separation(own, position, box) : make_real3(FAR_AWAY, 0, 0);
        visit(visitor, team, j, describeNeighbor(visitor, j, position), r);
    }
}
#endif
