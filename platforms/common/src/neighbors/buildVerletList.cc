// Builds the rows of verletList.cc. A warp goes through the cells around the bounding box of its cluster.

#include "neighbors/verletList.cc"

// Consecutive atoms in one copy of the brick.
typedef struct {
    int begin, end;
    int image; // as in an entry
} Run;

// The cells [first, end) of one row that the search may reach. They are counted on through the copies of the brick.
typedef struct {
    int first, end;
    int row, imageB, imageC;
} CellSpan;

// The rows of cells around the bounding box.
typedef struct {
    real centreX, centreY, centreZ; // in cells
    real3 halfSize;                 // nm
    real radius2;
    real cellX, cellY, cellZ, spanY; // the size of a cell in nm, and the range along y in cells
    int firstZ, rowsPerLayer, numRows;
} Region;

FUNCTION int floorToInt(real value) {
    return (int)floor(value);
}

// index/divisor, rounded down.
FUNCTION int floorDivide(int index, int divisor) {
    return floorToInt((index + REAL(0.5)) * (1 / (real)divisor));
}

// Neither the cutoff nor the shift of either vdW site is more than half an edge along any axis, whatever the radius.
// Going further would overflow the coordinates.
FUNCTION real reachAlong(real radius, real unit) {
    return fmin(radius, REAL(1.499) * EDGE * unit);
}

FUNCTION Region findRegion(Position centre, real3 halfSize, real radius, BOX_ARG) {
    const real3 cells = make_real3(box->cellsX, box->cellsY, box->cellsZ) * (1 / (real)EDGE);
    Region region = {centre.x * cells.x, centre.y * cells.y, centre.z * cells.z, halfSize, radius * radius};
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
FUNCTION CellSpan findCellSpan(Region region, int index, BOX_ARG) {
    const int layer = floorDivide(index, region.rowsPerLayer), z = region.firstZ + layer;
    CellSpan span;
    span.imageC = floorDivide(z, box->cellsZ);
    const real centreY = region.centreY - (TRICLINIC ? span.imageC * (box->shearCy * (box->cellsY / (real)EDGE)) : 0);
    const int y = floorToInt(centreY - region.spanY) + index - layer * region.rowsPerLayer;
    span.imageB = floorDivide(y, box->cellsY);
    span.row = (z - span.imageC * box->cellsZ) * box->cellsY + y - span.imageB * box->cellsY;
    const real shearX = span.imageB * (real)box->shearBx + span.imageC * (real)box->shearCx;
    const real centreX = region.centreX - (TRICLINIC ? shearX * (box->cellsX / (real)EDGE) : 0);

    const real gapY = gapToCell(centreY, y, region.cellY, region.halfSize.y);
    const real gapZ = gapToCell(region.centreZ, z, region.cellZ, region.halfSize.z);
    const real along2 = region.radius2 - gapY * gapY - gapZ * gapZ;
    const real along = (reachAlong(SQRT(fmax(REAL(0), along2)), box->unitX) + region.halfSize.x) / region.cellX;
    span.first = floorToInt(centreX - along);
    span.end = along2 < 0 || y > centreY + region.spanY || index >= region.numRows ? span.first
                                                                                   : floorToInt(centreX + along) + 1;
    return span;
}

// Takes the part of a span that lies in one copy of the brick.
FUNCTION Run takeRun(CellSpan* span, GLOBAL const int* RESTRICT cellStarts, BOX_ARG) {
    Run run = {0, 0, 0};
    if (span->first < span->end) {
        const int imageA = floorDivide(span->first, box->cellsX), origin = imageA * box->cellsX;
        const int stop = min(span->end, origin + box->cellsX), rowStart = span->row * (box->cellsX + 1);
        run.begin = cellStarts[rowStart + span->first - origin];
        run.end = cellStarts[rowStart + stop - origin];
        run.image = imageBits(imageA, span->imageB, span->imageC);
        span->first = stop;
    }
    return run;
}

FUNCTION int nearestImageBits(Position from, Position to, BOX_ARG) {
    const coord c = nearestImage(to.z - from.z), b = nearestImage(to.y - from.y - c * box->shearCy);
    return imageBits(-(int)nearestImage(to.x - from.x - c * box->shearCx - b * box->shearBx), -(int)b, -(int)c);
}

// It does nothing unless the atoms have just been sorted, or isForced. The reaches and the skin are in nm.
KERNEL void BOUNDED(SEARCH_BLOCKS) buildVerletList(RANGE_ARGS, int numAtoms, BOX_ARG,
                                                   GLOBAL const Position* RESTRICT sortedAt,
                                                   GLOBAL const int* RESTRICT cellStarts, VERLET_ARGS, real innerReach,
                                                   real outerReach, real skin, int isForced) {
    LOCAL Run allRuns[BLOCK_SIZE];
    const int lane = LOCAL_ID % WARP_SIZE, first = firstAtom + GLOBAL_ID / WARP_SIZE * CLUSTER_SIZE;
    if (first >= endAtom || !(isForced || sortState->isDue))
        return;
    if (first == 0)
        sortState->innerReach = (float)innerReach;
    LOCAL_ARG Run* runs = allRuns + LOCAL_ID - lane;
    const Position origin = sortedAt[first];
    Cluster cluster;
    real3 low = zero3(), high = zero3();
#pragma unroll
    for (int k = 0; k < CLUSTER_SIZE; k++) {
        const int i = min(first + k, numAtoms - 1), entry = i | nearestImageBits(origin, sortedAt[i], box);
        const real3 p = cluster.places[k] = towardsImage(origin, sortedAt[i], entry, box);
        low = make_real3(fmin(low.x, p.x), fmin(low.y, p.y), fmin(low.z, p.z));
        high = make_real3(fmax(high.x, p.x), fmax(high.y, p.y), fmax(high.z, p.z));
        if (lane == 0)
            ownEntries[i] = entry;
    }
    const real inner = innerReach * REAL(1.000001) + skin + box->slack, outer = inner + (outerReach - innerReach);
    const Region region =
        findRegion(displaced(origin, (high + low) * REAL(0.5), box), (high - low) * REAL(0.5), outer + box->slack, box);
    GLOBAL int* row = verletRows + (size_t)(first / CLUSTER_SIZE) * verletCapacity;
    int numInner = 0, numOuter = 0;

    // Each lane takes a row of cells, and then all lanes go through each run that they have found.
    for (int done = 0; done < region.numRows; done += WARP_SIZE) {
        CellSpan span = findCellSpan(region, done + lane, box);
        while (WARP_ANY(span.first < span.end)) {
            const Run own = takeRun(&span, cellStarts, box);
            const Votes found = WARP_VOTES(own.begin < own.end);
            WARP_BARRIER;
            if (own.begin < own.end)
                runs[POPCOUNT(found & earlierLanes())] = own;
            WARP_BARRIER;
            for (int k = 0; k < POPCOUNT(found); k++) {
                const Run run = runs[k];
                for (int next = run.begin; next < run.end; next += WARP_SIZE) {
                    const int j = min(next + lane, run.end - 1);
                    const real gap2 = squaredGap(&cluster, towardsImage(origin, sortedAt[j], run.image, box));
                    const bool isListed = (j == next + lane) & (gap2 <= outer * outer), isInner = gap2 <= inner * inner;
                    const Votes inners = WARP_VOTES(isListed & isInner), outers = WARP_VOTES(isListed & !isInner);
                    const int count =
                        (isInner ? numInner : numOuter) + POPCOUNT((isInner ? inners : outers) & earlierLanes());
                    if (isListed & (count < verletCapacity))
                        row[isInner ? count : verletCapacity - 1 - count] = j | run.image;
                    numInner += POPCOUNT(inners);
                    numOuter += POPCOUNT(outers);
                }
            }
        }
    }
    if (lane > 0)
        return;
    const bool fits = numInner + numOuter <= verletCapacity;
    verletLengths[first / CLUSTER_SIZE] = make_int2(fits ? numInner : 0, fits ? numOuter : 0);
    if (!fits)
        ATOMIC_MAX(&sortState->rowNeeded, numInner + numOuter);
}
