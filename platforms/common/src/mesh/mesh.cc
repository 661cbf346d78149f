// The mesh of smooth PME (Essmann et al. 1995), for sources up to quadrupoles (Sagui et al. 2004). A point has a
// channel for each of NUM_SETS sets of sources, which the FFT takes as its real and imaginary part.
#include "primitives/bfloat16.cc"
#include "primitives/failures.cc"

#define ORDER 5

// The class Mesh fills this in.
typedef struct {
    real xx, xy, xz, yy, yz, zz; // the upper triangular matrix that takes nm to mesh units
    real totalScale;             // fixed-point units per unit of density, for whole multipoles
    real correctionScale;        // the same for a correction to the dipoles, times the norm of the residual
    real inverseVolume;          // 1/nm^3
    real beta;                   // 1/nm
    int sizeX, sizeY, sizeZ;
} Mesh;

#define MESH_ARG GLOBAL const Mesh* RESTRICT mesh

// For each atom: its first mesh point, and for each axis ORDER weights. A low weight holds the spline and its first
// derivative, a high weight the second and third.
#define SPLINE_ARGS                                                                                                    \
    GLOBAL int4 *RESTRICT firstPoints, GLOBAL real2 *RESTRICT lowWeights, GLOBAL real2 *RESTRICT highWeights
#define WEIGHT_INDEX(atom, axis, k) (((atom)*3 + (axis)) * ORDER + (k))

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

FUNCTION Matrix toMeshUnits(MESH_ARG) {
    const Matrix m = {make_real3(mesh->xx, mesh->xy, mesh->xz), make_real3(0, mesh->yy, mesh->yz),
                      make_real3(0, 0, mesh->zz)};
    return m;
}

// For an index below twice the size.
FUNCTION int wrapIndex(int index, int size) {
    return index < size ? index : index - size;
}
