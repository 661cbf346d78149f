// The mesh of smooth PME (Essmann et al. 1995), for sources up to quadrupoles (Sagui et al. 2004). A point has a
// channel for each of NUM_SETS sets of sources, which the FFT takes as its real and imaginary part. x is the fastest
// index of a grid, as it is of the spatial order.

#include "primitives/bfloat16.cc"
#include "primitives/failures.cc"

#define ORDER 5

typedef struct {
    int sizeX, sizeY, sizeZ;
    int tileX, tileY;                 // see Tile
    int radicesX, radicesY, radicesZ; // see fourier.cc; 0 where a library does the transforms
} Shape;

// A program may be compiled for one shape, which spares it most of its arithmetic on indices.
#ifdef FIXED_SHAPE
FUNCTION Shape fixedShape() {
    const Shape shape = {FIXED_SHAPE};
    return shape;
}
#define SHAPE(member) fixedShape().member
#define UNROLL_IF_FIXED _Pragma("unroll")
#else
#define SHAPE(member) mesh->shape.member
#define UNROLL_IF_FIXED _Pragma("unroll 1")
#endif

// The class Mesh fills this in.
typedef struct {
    real xx, xy, xz, yy, yz, zz; // the upper triangular matrix that takes nm to mesh units
    real totalScale;             // fixed-point units per unit of density, for whole multipoles
    real correctionScale;        // the same for a correction to the dipoles, times the norm of the residual
    real inverseVolume;          // 1/nm^3
    real beta;                   // 1/nm
    Shape shape;
    int isCoarse;
} Mesh;

#define MESH_ARG GLOBAL const Mesh* RESTRICT mesh
#define UNROLLED_FOR(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)

// A solver's passes use the fine mesh up to some point, and the coarse one from there on. Pass 0 is never skipped:
// another kernel may cancel it meanwhile, and the threads of a block must agree.
FUNCTION bool isMeshIdle(MESH_ARG, STATUS_ARG, int pass) {
    const bool isCoarse = pass != ResultsPass && pass >= status->firstCoarse;
    return pass != 0 && (isPassSkipped(status, pass) || isCoarse != (mesh->isCoarse != 0));
}

typedef struct {
    real of[NUM_SETS];
} Channels;

FUNCTION Channels loadChannels(GLOBAL const real* RESTRICT grid, int point) {
#if NUM_SETS == 2
    const real2 both = ((GLOBAL const real2*)grid)[point];
    const Channels value = {{both.x, both.y}};
#else
    const Channels value = {{grid[point]}};
#endif
    return value;
}

FUNCTION void storeChannels(GLOBAL real* RESTRICT grid, int point, real2 value) {
#if NUM_SETS == 2
    ((GLOBAL real2*)grid)[point] = value;
#else
    grid[point] = value.x;
#endif
}

FUNCTION Matrix toMeshUnits(MESH_ARG) {
    const Matrix m = {make_real3(mesh->xx, mesh->xy, mesh->xz), make_real3(0, mesh->yy, mesh->yz),
                      make_real3(0, 0, mesh->zz)};
    return m;
}

// For an index below twice the size.
FUNCTION int wrapIndex(int index, int size) {
    return index < size ? index : index - size;
}

// The frequency of an index, in periods per mesh point.
FUNCTION real frequencyOf(int index, int size) {
    return (2 * index < size ? index : index - size) / (real)size;
}

// The quotient and the remainder, for numbers below 2^20. Floats are quicker, unless the divisor is a constant.
FUNCTION int2 divide(int index, int divisor) {
#ifdef FIXED_SHAPE
    const int quotient = (unsigned int)index / (unsigned int)divisor;
#else
    const int quotient = (int)((index + 0.5f) * (1.0f / divisor));
#endif
    return make_int2(quotient, index - quotient * divisor);
}

// A rectangle of one z plane, which a block holds in local memory. Its lines have spare points, and an odd pitch.
typedef struct {
    int x, y, z; // of its first point
    int width, height, pitch;
} Tile;

FUNCTION Tile tileAt(unsigned int index, MESH_ARG) {
    const unsigned int alongX = (SHAPE(sizeX) - 1) / SHAPE(tileX) + 1, alongY = (SHAPE(sizeY) - 1) / SHAPE(tileY) + 1;
    const unsigned int row = index / alongX;
    Tile tile = {(int)(index % alongX) * SHAPE(tileX), (int)(row % alongY) * SHAPE(tileY), (int)(row / alongY)};
    tile.width = alongX == 1 ? SHAPE(tileX) : min(SHAPE(tileX), SHAPE(sizeX) - tile.x);
    tile.height = alongY * SHAPE(tileY) == SHAPE(sizeY) ? SHAPE(tileY) : min(SHAPE(tileY), SHAPE(sizeY) - tile.y);
    tile.pitch = (tile.width + 1) | 1;
    return tile;
}
