// The search for an atom's neighbours, which both forces use. Before including this file, define Visitor and
//     void visit(Visitor*, Team, bool present, int j, Position of j, real3 vector to j).
// The team offers it each atom that may be in range, once for each such image. All threads of a warp call it together;
// those that have no atom to offer pass present = false.
#include "box.cc"
#include "teams.cc"

#if PERIODIC
// The atoms of one row of cells that a sphere may reach. Indices from rowEnd on wrap around to the row's start.
typedef struct {
    int begin, end, rowEnd, rowLength, imageB;
} Run;

FUNCTION int floorToInt(real value) {
    return (int)floor(value);
}

// Which copy of the brick holds this cell.
FUNCTION int imageOfCell(int cell, int numCells) {
    return floorToInt((cell + REAL(0.5)) * RECIP((real)numCells));
}

// The distance from a point to a slab of cells, both given in cells.
FUNCTION real gapToCell(real point, int cell) {
    return fmax(REAL(0), fabs(point - cell - REAL(0.5)) - REAL(0.5));
}

// The run in row y of a layer, for a disc whose centre is given in cells and its squared radius in nm^2.
FUNCTION Run findRun(int y, real centreX, real centreY, real radius2, real3 cellSize,
                     GLOBAL const int* RESTRICT layerStarts, BOX_ARG) {
    const int cellsX = box->cellsX;
    Run run;
    run.imageB = imageOfCell(y, box->cellsY);
#if TRICLINIC
    centreX -= run.imageB * (box->shearBx * (cellsX / (real)EDGE));
#endif
    const real gap = gapToCell(centreY, y) * cellSize.y;
    const real reach = SQRT(fmax(REAL(0), radius2 - gap * gap)) * RECIP(cellSize.x);
    int first = floorToInt(centreX - reach);
    const int span = min(cellsX, floorToInt(centreX + reach) + 1 - first);
    first -= cellsX * imageOfCell(first, cellsX);

    GLOBAL const int* row = layerStarts + (y - run.imageB * box->cellsY) * (cellsX + 1);
    const bool wraps = first + span > cellsX;
    run.rowEnd = row[cellsX];
    run.rowLength = run.rowEnd - row[0];
    run.begin = row[first];
    run.end = row[first + span - (wraps ? cellsX : 0)] + (wraps ? run.rowLength : 0);
    return run;
}

// Visits the run that one lane has found. The centre has been moved to face the layer's image.
FUNCTION void visitRun(Visitor* visitor, Team team, Run found, int finder, Position centre,
                       GLOBAL const Position* RESTRICT positions, BOX_ARG) {
    const int begin = teamBroadcast(team, found.begin, finder), end = teamBroadcast(team, found.end, finder);
    const int rowEnd = teamBroadcast(team, found.rowEnd, finder);
    const int rowLength = teamBroadcast(team, found.rowLength, finder);
    const int imageB = teamBroadcast(team, found.imageB, finder);
    centre.y -= imageB * EDGE;
#if TRICLINIC
    centre.x -= imageB * box->shearBx;
#endif
    for (int k = begin + team.lane; WARP_ANY(k < end); k += team.size) {
        const int j = k >= end ? team.atom : k < rowEnd ? k : k - rowLength;
        const Position p = positions[j];
        const real3 r = make_real3(wrappedLength(p.x - centre.x, box->unitX), (p.y - centre.y) * box->unitY,
                                   (p.z - centre.z) * box->unitZ);
        visit(visitor, team, k < end, j, p, r);
    }
}

FUNCTION void searchAround(Visitor* visitor, Team team, real radius, int numAtoms,
                           GLOBAL const Position* RESTRICT positions, GLOBAL const int* RESTRICT cellStarts, BOX_ARG) {
    const Position centre = positions[team.atom];
    const real3 cellsPerCoord = make_real3(box->cellsX, box->cellsY, box->cellsZ) * RECIP((real)EDGE);
    const real3 cellSize =
        make_real3(box->unitX / cellsPerCoord.x, box->unitY / cellsPerCoord.y, box->unitZ / cellsPerCoord.z);
    radius += box->slack;
    const real centreZ = centre.z * cellsPerCoord.z;
    const int lastZ = floorToInt(centreZ + radius / cellSize.z);
    for (int z = floorToInt(centreZ - radius / cellSize.z); WARP_ANY(z <= lastZ); z++) {
        // The sphere covers a disc of this layer. Each lane finds the run in one of its rows.
        const int imageC = imageOfCell(z, box->cellsZ);
        Position moved = centre;
        moved.z -= imageC * EDGE;
#if TRICLINIC
        moved.y -= imageC * box->shearCy;
        moved.x -= imageC * box->shearCx;
#endif
        const real gap = gapToCell(centreZ, z) * cellSize.z;
        const real radius2 = fmax(REAL(0), radius * radius - gap * gap);
        const real centreY = moved.y * cellsPerCoord.y, reach = SQRT(radius2) * RECIP(cellSize.y);
        const int firstY = floorToInt(centreY - reach);
        const int numRows = z <= lastZ ? floorToInt(centreY + reach) + 1 - firstY : 0;
        GLOBAL const int* layerStarts = cellStarts + (z - imageC * box->cellsZ) * box->cellsY * (box->cellsX + 1);
        for (int done = 0; WARP_ANY(done < numRows); done += team.size) {
            Run run = findRun(firstY + done + team.lane, moved.x * cellsPerCoord.x, centreY, radius2, cellSize,
                              layerStarts, box);
            if (done + team.lane >= numRows)
                run.end = run.begin;
            for (int finder = 0; finder < team.size && WARP_ANY(done + finder < numRows); finder++)
                visitRun(visitor, team, run, finder, moved, positions, box);
        }
    }
}
#else
FUNCTION void searchAround(Visitor* visitor, Team team, real radius, int numAtoms,
                           GLOBAL const Position* RESTRICT positions, GLOBAL const int* RESTRICT cellStarts, BOX_ARG) {
    const Position centre = positions[team.atom];
    for (int first = 0; first < numAtoms; first += team.size) {
        const int j = min(first + team.lane, numAtoms - 1);
        const Position p = positions[j];
        visit(visitor, team, first + team.lane < numAtoms, j, p, separation(centre, p, box));
    }
}
#endif
