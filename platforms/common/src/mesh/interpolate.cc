// Interpolates the potential on the mesh at the atoms, for the kernels that use it. The lanes of a group each take one
// z plane, so that together they read consecutive points.
#include "mesh/mesh.cc"
#include "primitives/laneGroups.cc"

#define GATHER_ARGS int numAtoms, MESH_ARG, SPLINE_ARGS, GLOBAL const real *RESTRICT grid
#define UNROLLED_FOR(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)

// The derivatives of one channel's potential in mesh units: of[a][b][c] is of order a in x, b in y and c in z.
// The compiler keeps only those that a kernel reads.
typedef struct {
    real of[4][4][4];
} Derivatives;

typedef struct {
    real of[4];
} Weights;

FUNCTION Weights loadWeights(int index, GLOBAL const real2* RESTRICT lowWeights,
                             GLOBAL const real2* RESTRICT highWeights) {
    const real2 low = lowWeights[index], high = highWeights[index];
    const Weights w = {{low.x, low.y, high.x, high.y}};
    return w;
}

// This lane's share of the derivatives up to maxOrder, for each channel.
FUNCTION void interpolate(Derivatives* result, int maxOrder, LaneGroup lanes, MESH_ARG, SPLINE_ARGS,
                          GLOBAL const real* RESTRICT grid) {
    const int4 first = firstPoints[lanes.sorted];
    FOR_EACH_SET (set)
        UNROLLED_FOR (a, maxOrder + 1)
            UNROLLED_FOR (b, maxOrder + 1)
                UNROLLED_FOR (c, maxOrder + 1)
                    result[set].of[a][b][c] = 0;
    for (int k = lanes.lane; k < ORDER; k += lanes.size) {
        const int z = wrapIndex(first.z + k, mesh->sizeZ);
        real plane[NUM_SETS][4][4] = {{{0}}};
        UNROLLED_FOR (i, ORDER) {
            const int x = wrapIndex(first.x + i, mesh->sizeX);
            real line[NUM_SETS][4] = {{0}};
            UNROLLED_FOR (j, ORDER) {
                const int y = wrapIndex(first.y + j, mesh->sizeY);
                const Channels value = loadChannels(grid, (x * mesh->sizeY + y) * mesh->sizeZ + z);
                const Weights w = loadWeights(WEIGHT_INDEX(lanes.sorted, 1, j), lowWeights, highWeights);
                FOR_EACH_SET (set)
                    UNROLLED_FOR (b, maxOrder + 1)
                        line[set][b] += value.of[set] * w.of[b];
            }
            const Weights w = loadWeights(WEIGHT_INDEX(lanes.sorted, 0, i), lowWeights, highWeights);
            FOR_EACH_SET (set)
                UNROLLED_FOR (a, maxOrder + 1)
                    UNROLLED_FOR (b, maxOrder + 1 - a)
                        plane[set][a][b] += line[set][b] * w.of[a];
        }
        const Weights w = loadWeights(WEIGHT_INDEX(lanes.sorted, 2, k), lowWeights, highWeights);
        FOR_EACH_SET (set)
            UNROLLED_FOR (a, maxOrder + 1)
                UNROLLED_FOR (b, maxOrder + 1 - a)
                    UNROLLED_FOR (c, maxOrder + 1 - a - b)
                        result[set].of[a][b][c] += plane[set][a][b] * w.of[c];
        if (lanes.size >= ORDER)
            break;
    }
}

// The gradient and the Hessian of the derivative of orders (a, b, c).
#define GRADIENT(d, a, b, c) make_real3((d).of[(a) + 1][b][c], (d).of[a][(b) + 1][c], (d).of[a][b][(c) + 1])

FUNCTION Tensor hessianOf(const Derivatives* d, int a, int b, int c) {
    const Tensor h = {d->of[a + 2][b][c], d->of[a + 1][b + 1][c], d->of[a + 1][b][c + 1],
                      d->of[a][b + 2][c], d->of[a][b + 1][c + 1], d->of[a][b][c + 2]};
    return h;
}
