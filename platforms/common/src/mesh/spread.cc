// Spreads the density (q + d.grad + Q:grad grad) W over the mesh. A block sums one tile in local memory, and on a small
// mesh goes on to transform it along x. SPREADS_MOMENTS tells whether the sources are whole multipoles, or dipoles.
//
// The sums are in fixed point, so their order does not matter. FIXED_RANGE is half of what fits: a value beyond it
// counts as an overflow, and the host repeats the evaluation with a smaller scale.

#include "mesh/fourier.cc"
#include "mesh/tileAtoms.cc"
#include "primitives/laneGroups.cc"

#ifdef USE_DOUBLE_PRECISION
#define FIXED_RANGE REAL(4611686018427387904.0)
#define WORDS_PER_SUM 2

// Not every device has atomics of 64 bits in local memory.
FUNCTION void accumulate(LOCAL_ARG int* sum, real value) {
    const mm_long whole = (mm_long)rint(value);
    const unsigned int low = (unsigned int)whole, before = ATOMIC_ADD_INT(sum, (int)low);
    ATOMIC_ADD_INT(sum + TILE_POINTS, (int)(whole >> 32) + (before + low < low ? 1 : 0));
}

FUNCTION real valueOfSum(LOCAL_ARG const int* sum) {
    return sum[TILE_POINTS] * REAL(4294967296.0) + (unsigned int)*sum;
}
#else
#define FIXED_RANGE REAL(1073741824.0)
#define WORDS_PER_SUM 1

FUNCTION void accumulate(LOCAL_ARG int* sum, real value) {
    ATOMIC_ADD_INT(sum, ROUND_TO_INT(value));
}

FUNCTION real valueOfSum(LOCAL_ARG const int* sum) {
    return *sum;
}
#endif

#define SUMS_OF_SET(set) (sums + (set)*WORDS_PER_SUM * TILE_POINTS)

// Packed sources are a solver's corrections. They shrink from pass to pass, and their scale follows them.
FUNCTION real fixedPointScale(MESH_ARG, STATUS_ARG) {
    return FIXED_RANGE *
           (PACKED_SOURCES ? mesh->correctionScale / fmax(status->residualNorm, 1e-20f) : mesh->totalScale);
}

// Adds an atom's density on the tile's plane. Its moments, which the channels share, and each channel's dipoles are in
// mesh units. Returns a bound on what it has added to a point.
FUNCTION real spreadAtom(Multipole m, Vectors dipoles, Knots knots, Tile tile, real scale, LOCAL_ARG int* sums,
                         MESH_ARG) {
    const bool isCurved = SPREADS_MOMENTS && QUADRUPOLES;
    const Tensor q = m.quadrupole;
    const int k = offsetFrom(knots.z, tile.z, SHAPE(sizeZ));
    Weights z = weightsAt(knots.z, k);
    UNROLLED_FOR (c, 3)
        z.of[c] *= k < ORDER ? scale : 0;
    // The factors of the x and y splines, by their derivatives.
    const real ofXx = q.xx * z.of[0], ofXy = 2 * q.xy * z.of[0], ofYy = q.yy * z.of[0];
    Channels plain, ofX, ofY;
    real bound = isCurved ? 2 * fabs(ofXx) + fabs(ofXy) + 2 * fabs(ofYy) : 0;
    FOR_EACH_SET (set) {
        const real3 d = dipoles.of[set];
        plain.of[set] = d.z * z.of[1] + (SPREADS_MOMENTS ? m.charge * z.of[0] : 0) + (isCurved ? q.zz * z.of[2] : 0);
        ofX.of[set] = d.x * z.of[0] + (isCurved ? 2 * q.xz * z.of[1] : 0);
        ofY.of[set] = d.y * z.of[0] + (isCurved ? 2 * q.yz * z.of[1] : 0);
        bound += fabs(plain.of[set]) + fabs(ofX.of[set]) + fabs(ofY.of[set]);
    }
    // What falls beside the tile goes to the spare point of a line.
    int columns[ORDER];
    Weights x[ORDER];
    UNROLLED_FOR (i, ORDER) {
        columns[i] = wrapIndex(knots.x.first + i, SHAPE(sizeX));
        if (SHAPE(tileX) < SHAPE(sizeX))
            columns[i] = min((unsigned int)(columns[i] - tile.x), (unsigned int)tile.width);
        x[i] = weightsAt(knots.x, i);
    }
    UNROLL_IF_FIXED
    for (int j = 0; j < ORDER; j++) {
        const unsigned int line = wrapIndex(knots.y.first + j, SHAPE(sizeY)) - tile.y;
        if (line >= tile.height)
            continue;
        const Weights y = weightsAt(knots.y, j);
        FOR_EACH_SET (set) {
            real value = plain.of[set] * y.of[0] + ofY.of[set] * y.of[1], slope = ofX.of[set] * y.of[0];
            if (isCurved) {
                value += ofYy * y.of[2];
                slope += ofXy * y.of[1];
            }
            UNROLLED_FOR (i, ORDER) {
                const real density = value * x[i].of[0] + slope * x[i].of[1];
                accumulate(SUMS_OF_SET(set) + line * tile.pitch + columns[i],
                           isCurved ? density + ofXx * y.of[0] * x[i].of[2] : density);
            }
        }
    }
    return REAL(0.6) * bound;
}

// The moments and the dipoles count with SPREADS_MOMENTS, and otherwise the sources do. The density goes to the grid,
// or its transform along x to the planes. firstAtom and endAtom count tiles.
KERNEL void SPREAD_KERNEL(RANGE_ARGS, int numAtoms, BOX_ARG, GLOBAL const Position* RESTRICT positions,
                          GLOBAL const int* RESTRICT rowStarts, MESH_ARG, MOMENT_ARGS,
                          GLOBAL const real4* RESTRICT dipoles, SOURCES_ARG, TWIDDLES_ARG, GLOBAL real* RESTRICT grid,
                          GLOBAL real2* RESTRICT transform, STATUS_ARG, int pass) {
    LOCAL int sums[NUM_SETS * WORDS_PER_SUM * TILE_POINTS];
    LOCAL union {
        unsigned short found[ROUND_LAYERS * ROUND_ATOMS];
        real2 values[TILE_POINTS];
    } work;
    LOCAL real2 turns[MAX_FUSED_SIZE];
    LOCAL Stretch stretches[ROUND_LAYERS];
    LOCAL int numFound;
    if (isMeshIdle(mesh, status, pass))
        return;
    const Tile tile = tileAt(firstAtom + GROUP_ID, mesh);
    const bool isFused = SHAPE(radicesX) != 0;
    const real scale = fixedPointScale(mesh, status);
    const Cells layers = layersNear(tile, box, mesh);
    FOR_EACH_IN_BLOCK (k, isFused ? tile.width : 0)
        turns[k] = twiddles[k];
    FOR_EACH_IN_BLOCK (point, tile.height * tile.pitch)
        UNROLLED_FOR (word, NUM_SETS * WORDS_PER_SUM)
            sums[word * TILE_POINTS + point] = 0;

    // Each round first collects the atoms that touch the tile, so that all threads then have one. That looks at y
    // and z alone, since a tile nearly always spans the mesh along x.
    const Window alongY = windowOf(tile.y, tile.height, SHAPE(sizeY)), alongZ = windowOf(tile.z, 1, SHAPE(sizeZ));
    real largest = 0;
    for (int layersDone = 0, atomsDone = 0; layersDone < layers.count;) {
        const int numLayers = min(ROUND_LAYERS, layers.count - layersDone);
        if (LOCAL_ID < numLayers)
            stretches[LOCAL_ID] =
                stretchNear(tile, wrapIndex(layers.first + layersDone + LOCAL_ID, box->cellsZ), rowStarts, box, mesh);
        if (LOCAL_ID == 0)
            numFound = 0;
        SYNC_THREADS;
        int longest = 0;
        for (int layer = 0; layer < numLayers; layer++) {
            const Stretch stretch = stretches[layer];
            const int count = min(ROUND_ATOMS, stretch.count - atomsDone);
            longest = max(longest, stretch.count);
            Position candidates[ROUND_ATOMS / MESH_BLOCK];
            UNROLLED_FOR (k, ROUND_ATOMS / MESH_BLOCK)
                if (k * MESH_BLOCK + (int)LOCAL_ID < count)
                    candidates[k] = positions[atomOf(stretch, atomsDone + k * MESH_BLOCK + LOCAL_ID)];
            UNROLLED_FOR (k, ROUND_ATOMS / MESH_BLOCK)
                if (k * MESH_BLOCK + (int)LOCAL_ID < count &&
                    (isInWindow(candidates[k].z, alongZ) & isInWindow(fractionOfB(candidates[k], box), alongY)))
                    work.found[ATOMIC_ADD_INT(&numFound, 1)] = layer * ROUND_ATOMS + k * MESH_BLOCK + LOCAL_ID;
        }
        SYNC_THREADS;
        const int count = numFound;
        FOR_EACH_IN_BLOCK (k, count) {
            const int i = atomOf(stretches[work.found[k] / ROUND_ATOMS], atomsDone + work.found[k] % ROUND_ATOMS);
            Multipole m = LOAD_MULTIPOLE(i);
            Vectors d = SPREADS_MOMENTS ? loadVectors(dipoles, i, numAtoms) : LOAD_SOURCES(sources, i);
            m.quadrupole = transformTensor(toMeshUnits(mesh), m.quadrupole);
            FOR_EACH_SET (set)
                d.of[set] = DIPOLES
                                ? transformVector(toMeshUnits(mesh), SPREADS_MOMENTS ? d.of[set] + m.dipole : d.of[set])
                                : zero3();
            largest = fmax(largest, spreadAtom(m, d, knotsOf(positions[i], box, mesh), tile, scale, sums, mesh));
        }
        SYNC_THREADS;
        atomsDone = atomsDone + ROUND_ATOMS < longest ? atomsDone + ROUND_ATOMS : 0;
        layersDone += atomsDone == 0 ? ROUND_LAYERS : 0;
    }

    const real unit = 1 / scale;
    FOR_EACH_IN_BLOCK (point, tile.width * tile.height) {
        const int2 place = divide(point, tile.width);
        const int index = place.x * tile.pitch + place.y;
        const real2 sum =
            make_real2(valueOfSum(sums + index), NUM_SETS == 2 ? valueOfSum(SUMS_OF_SET(NUM_SETS - 1) + index) : 0);
        largest = fmax(largest, fmax(fabs(sum.x), fabs(sum.y)));
        work.values[index] = make_real2(sum.x * unit, sum.y * unit);
        if (!isFused)
            storeChannels(grid, (tile.z * SHAPE(sizeY) + tile.y + place.x) * SHAPE(sizeX) + tile.x + place.y,
                          work.values[index]);
    }
    if (largest > FIXED_RANGE)
        status->gridOverflow = 1;
    if (!isFused)
        return;
    SYNC_THREADS;
    transformLines(linesOf(tile, work.values, mesh), false, turns);
    FOR_EACH_IN_BLOCK (point, tile.width * tile.height) {
        const int2 place = divide(point, tile.height);
        transform[indexInPlanes(tile, place.x, place.y, mesh)] = work.values[place.y * tile.pitch + place.x];
    }
}
