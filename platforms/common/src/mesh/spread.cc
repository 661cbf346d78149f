// Spreads the density (q + d.grad + Q:grad grad) W over the mesh, with one thread for each atom and (y, z) column.
//
// The sums are in fixed point, so their order does not matter. Unless the precision is double, a value has 32 bits, and
// both channels go in one 64-bit atomic. FIXED_RANGE is half of what fits: a value beyond it counts as an overflow,
// and the host repeats the evaluation with a smaller scale.
#include "mesh/mesh.cc"
#include "primitives/laneGroups.cc"

#if defined(USE_DOUBLE_PRECISION)
typedef mm_ulong Accumulator;
#define FIXED_RANGE REAL(4611686018427387904.0)

FUNCTION void accumulate(GLOBAL Accumulator* RESTRICT sums, int point, Channels value) {
    FOR_EACH_SET (set)
        ATOMIC_ADD(&sums[point * NUM_SETS + set], (mm_ulong)(mm_long)rint(value.of[set]));
}

FUNCTION Channels takeSum(GLOBAL Accumulator* RESTRICT sums, int point) {
    Channels value;
    FOR_EACH_SET (set) {
        value.of[set] = (mm_long)sums[point * NUM_SETS + set];
        sums[point * NUM_SETS + set] = 0;
    }
    return value;
}
#elif NUM_SETS == 2
typedef mm_ulong Accumulator;
#define FIXED_RANGE REAL(1073741824.0)

FUNCTION void accumulate(GLOBAL Accumulator* RESTRICT sums, int point, Channels value) {
    const mm_long low = ROUND_TO_INT(value.of[0]), high = ROUND_TO_INT(value.of[1]);
    ATOMIC_ADD(&sums[point], ((mm_ulong)high << 32) + (mm_ulong)low);
}

FUNCTION Channels takeSum(GLOBAL Accumulator* RESTRICT sums, int point) {
    const mm_ulong both = sums[point];
    sums[point] = 0;
    const int low = (int)both;
    const Channels value = {{(real)low, (real)(int)((both - (mm_ulong)(mm_long)low) >> 32)}};
    return value;
}
#else
typedef int Accumulator;
#define FIXED_RANGE REAL(1073741824.0)

FUNCTION void accumulate(GLOBAL Accumulator* RESTRICT sums, int point, Channels value) {
    ATOMIC_ADD_INT(&sums[point], ROUND_TO_INT(value.of[0]));
}

FUNCTION Channels takeSum(GLOBAL Accumulator* RESTRICT sums, int point) {
    const Channels value = {{(real)sums[point]}};
    sums[point] = 0;
    return value;
}
#endif

// Packed sources are a solver's corrections. They shrink from pass to pass, and their scale follows them.
FUNCTION real fixedPointScale(MESH_ARG, STATUS_ARG, int pass) {
    const bool isCorrection = PACKED_SOURCES && pass > 0 && pass != ResultsPass;
    return FIXED_RANGE * (isCorrection ? mesh->correctionScale / fmax(status->residualNorm, 1e-20f) : mesh->totalScale);
}

typedef struct {
    int sorted, y, z; // y and z count from the atom's first point
} Column;

// A thread takes the same column of SPREAD_ATOMS atoms in turn. The atomics limit the speed, not the number of threads,
// and fewer threads leave room for the real-space kernel that runs beside them.
FUNCTION Column firstColumn(int firstAtom) {
    const unsigned int thread = GLOBAL_ID, within = thread % (ORDER * ORDER);
    const Column column = {firstAtom + (int)(thread / (ORDER * ORDER)) * SPREAD_ATOMS, (int)(within / ORDER),
                           (int)(within % ORDER)};
    return column;
}

#define FOR_EACH_COLUMN(column)                                                                                        \
    for (Column column = firstColumn(firstAtom);                                                                       \
         column.sorted < min(endAtom, firstColumn(firstAtom).sorted + SPREAD_ATOMS); column.sorted++)

// The density along a column is a combination of the x spline and its first two derivatives.
FUNCTION void spreadColumn(Column column, Channels ofValue, Channels ofSlope, real ofCurvature, bool curved, MESH_ARG,
                           SPLINE_ARGS, GLOBAL Accumulator* RESTRICT sums, STATUS_ARG) {
    const int4 first = firstPoints[column.sorted];
    const int sizeX = mesh->sizeX, plane = mesh->sizeY * mesh->sizeZ;
    const int offset =
        wrapIndex(first.y + column.y, mesh->sizeY) * mesh->sizeZ + wrapIndex(first.z + column.z, mesh->sizeZ);
    real bound = curved ? 2 * fabs(ofCurvature) : 0;
    FOR_EACH_SET (set)
        bound += fabs(ofValue.of[set]) + fabs(ofSlope.of[set]);
    if (bound == 0)
        return;
    if (bound > FIXED_RANGE)
        status->gridOverflow = 1;
#pragma unroll
    for (int k = 0; k < ORDER; k++) {
        const real2 x = lowWeights[WEIGHT_INDEX(column.sorted, 0, k)];
        Channels value;
        FOR_EACH_SET (set) {
            value.of[set] = ofValue.of[set] * x.x + ofSlope.of[set] * x.y;
            if (curved)
                value.of[set] += ofCurvature * highWeights[WEIGHT_INDEX(column.sorted, 0, k)].x;
        }
        accumulate(sums, wrapIndex(first.x + k, sizeX) * plane + offset, value);
    }
}

// Spreads the moments, and with them each channel's dipoles.
KERNEL void spreadMultipoles(RANGE_ARGS, int numAtoms, MESH_ARG, SPLINE_ARGS, GLOBAL const real4* RESTRICT meshMoments,
                             GLOBAL const real4* RESTRICT dipoles, GLOBAL Accumulator* RESTRICT sums, STATUS_ARG,
                             int pass) {
    if (isPassSkipped(status, pass))
        return;
    const real scale = fixedPointScale(mesh, status, pass);
    FOR_EACH_COLUMN (column) {
        const int indexY = WEIGHT_INDEX(column.sorted, 1, column.y), indexZ = WEIGHT_INDEX(column.sorted, 2, column.z);
        const real2 y = lowWeights[indexY], z = lowWeights[indexZ];
        const real4 low = meshMoments[column.sorted];
        real value = low.w * y.x * z.x, slope = 0, curvature = 0;
#if QUADRUPOLES
        const Tensor q = loadTensor(meshMoments + numAtoms, column.sorted);
        value += q.yy * highWeights[indexY].x * z.x + q.zz * y.x * highWeights[indexZ].x + 2 * q.yz * y.y * z.y;
        slope = 2 * (q.xy * y.y * z.x + q.xz * y.x * z.y);
        curvature = q.xx * y.x * z.x;
#endif
        const Vectors induced = loadVectors(dipoles, column.sorted, numAtoms);
        Channels ofValue, ofSlope;
        FOR_EACH_SET (set) {
            const real3 d = DIPOLES ? xyz(low) + transformVector(toMeshUnits(mesh), induced.of[set]) : zero3();
            ofValue.of[set] = scale * (value + d.y * y.y * z.x + d.z * y.x * z.y);
            ofSlope.of[set] = scale * (slope + d.x * y.x * z.x);
        }
        spreadColumn(column, ofValue, ofSlope, scale * curvature, QUADRUPOLES, mesh, firstPoints, lowWeights,
                     highWeights, sums, status);
    }
}

// Spreads dipoles alone.
KERNEL void spreadDipoles(RANGE_ARGS, int numAtoms, MESH_ARG, SPLINE_ARGS, SOURCES_ARG,
                          GLOBAL Accumulator* RESTRICT sums, STATUS_ARG, int pass) {
    if (isPassSkipped(status, pass))
        return;
    const real scale = fixedPointScale(mesh, status, pass);
    FOR_EACH_COLUMN (column) {
        const real2 y = lowWeights[WEIGHT_INDEX(column.sorted, 1, column.y)];
        const real2 z = lowWeights[WEIGHT_INDEX(column.sorted, 2, column.z)];
        const Vectors source = LOAD_SOURCES(sources, column.sorted);
        Channels ofValue, ofSlope;
        FOR_EACH_SET (set) {
            const real3 d = transformVector(toMeshUnits(mesh), source.of[set]);
            ofValue.of[set] = scale * (d.y * y.y * z.x + d.z * y.x * z.y);
            ofSlope.of[set] = scale * d.x * y.x * z.x;
        }
        spreadColumn(column, ofValue, ofSlope, 0, false, mesh, firstPoints, lowWeights, highWeights, sums, status);
    }
}

// Turns the sums into floating point for the FFT, and clears them for the next pass.
KERNEL void finishSpreading(int numPoints, MESH_ARG, GLOBAL Accumulator* RESTRICT sums, GLOBAL real* RESTRICT grid,
                            STATUS_ARG, int pass) {
    const int point = GLOBAL_ID;
    if (point >= numPoints)
        return;
    const real unit = 1 / fixedPointScale(mesh, status, pass);
    const Channels value = takeSum(sums, point);
    FOR_EACH_SET (set) {
        if (fabs(value.of[set]) > FIXED_RANGE)
            status->gridOverflow = 1;
        grid[point * NUM_SETS + set] = value.of[set] * unit;
    }
}
