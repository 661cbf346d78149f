// Interpolates the potential on the mesh at the atoms, for the kernels that use it. The lanes of a group each take one
// x, so that together they read consecutive points.

#include "mesh/splines.cc"
#include "primitives/laneGroups.cc"

#define GATHER_ARGS                                                                                                    \
    int numAtoms, BOX_ARG, GLOBAL const Position *RESTRICT positions, MESH_ARG, GLOBAL const real *RESTRICT grid
#define INTERPOLATE(result, maxOrder)                                                                                  \
    interpolate(result, maxOrder, lanes, knotsOf(positions[lanes.sorted], box, mesh), mesh, grid)

// The derivatives of one channel's potential in mesh units: of[a][b][c] is of order a in x, b in y and c in z.
// The compiler keeps only those that a kernel reads.
typedef struct {
    real of[4][4][4];
} Derivatives;

// This lane's share of the derivatives up to maxOrder, for each channel.
FUNCTION void interpolate(Derivatives* result, int maxOrder, LaneGroup lanes, Knots knots, MESH_ARG,
                          GLOBAL const real* RESTRICT grid) {
    const int sizeX = SHAPE(sizeX), sizeY = SHAPE(sizeY), sizeZ = SHAPE(sizeZ);
    FOR_EACH_SET (set)
        UNROLLED_FOR (a, maxOrder + 1)
            UNROLLED_FOR (b, maxOrder + 1)
                UNROLLED_FOR (c, maxOrder + 1)
                    result[set].of[a][b][c] = 0;
    for (int i = lanes.lane; i < ORDER; i += lanes.size) {
        const int x = wrapIndex(knots.x.first + i, sizeX);
        real plane[NUM_SETS][4][4] = {{{0}}};
        UNROLLED_FOR (k, ORDER) {
            const int start = wrapIndex(knots.z.first + k, sizeZ) * (sizeY * sizeX) + x;
            real line[NUM_SETS][4] = {{0}};
            UNROLLED_FOR (j, ORDER) {
                const Channels value = loadChannels(grid, start + wrapIndex(knots.y.first + j, sizeY) * sizeX);
                const Weights w = weightsAt(knots.y, j);
                FOR_EACH_SET (set)
                    UNROLLED_FOR (b, maxOrder + 1)
                        line[set][b] += value.of[set] * w.of[b];
            }
            const Weights w = weightsAt(knots.z, k);
            FOR_EACH_SET (set)
                UNROLLED_FOR (b, maxOrder + 1)
                    UNROLLED_FOR (c, maxOrder + 1 - b)
                        plane[set][b][c] += line[set][b] * w.of[c];
        }
        const Weights w = weightsAt(knots.x, i);
        FOR_EACH_SET (set)
            UNROLLED_FOR (a, maxOrder + 1)
                UNROLLED_FOR (b, maxOrder + 1 - a)
                    UNROLLED_FOR (c, maxOrder + 1 - a - b)
                        result[set].of[a][b][c] += plane[set][b][c] * w.of[a];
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
