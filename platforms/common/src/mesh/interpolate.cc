// Interpolates the potential on the mesh at the atoms, and takes out what each atom put there itself.
// The lanes of a lane group each take one z plane, so that together they read consecutive points.
#include "electrostatics/terms/siteSums.cc"
#include "mesh/mesh.cc"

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

// A dipole's own field on the mesh is minus this times the dipole: 4 beta^3/(3 sqrt(pi)), in 1/nm^3.
FUNCTION real selfField(MESH_ARG) {
    return mesh->beta * mesh->beta * mesh->beta * (4 / (3 * SQRT_PI));
}

// The field of what a pass has spread: dipoles, with the permanent moments in pass 0 and among the results.
KERNEL void gatherField(RANGE_ARGS, int numAtoms, MESH_ARG, SPLINE_ARGS, GLOBAL const real* RESTRICT grid, MOMENT_ARGS,
                        GLOBAL const real4* RESTRICT polarities, GLOBAL const real4* RESTRICT dipoles,
                        GLOBAL real4* RESTRICT fields, GLOBAL real4* RESTRICT hessians, STATUS_ARG, int pass) {
    if (isPassSkipped(status, pass))
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(GATHER_LANES);
    if (DERIVATIVES && pass == ResultsPass && !WARP_ANY(loadPolarity(polarities, lanes.sorted).varies))
        return;
    const Matrix toLab = transposed(toMeshUnits(mesh));
    const bool isWhole = pass == 0 || pass == ResultsPass;
    const Vectors own =
        isWhole ? loadVectors(dipoles, lanes.sorted, numAtoms) : loadSources(dipoles, lanes.sorted, numAtoms);
    const real3 permanent = isWhole ? LOAD_MULTIPOLE(lanes.sorted).dipole : zero3();
    Derivatives d[NUM_SETS];
    interpolate(d, EXTRAPOLATED ? 2 : 1, lanes, mesh, firstPoints, lowWeights, highWeights, grid);
    FOR_EACH_SET (set) {
        const real3 gradient = transformVector(toLab, laneSum3(lanes.size, GRADIENT(d[set], 0, 0, 0)));
        if (lanes.leads)
            fields[set * numAtoms + lanes.sorted] = withW((permanent + own.of[set]) * selfField(mesh) - gradient, 0);
#if EXTRAPOLATED
        const Tensor hessian = transformTensor(toLab, laneSumTensor(lanes.size, hessianOf(&d[set], 0, 0, 0)));
        if (lanes.leads)
            storeTensor(hessians, set * numAtoms + lanes.sorted, hessian);
#endif
    }
}

// The force on the moments of each channel in the other's potential, and the mean potential of the two.
KERNEL void gatherForces(RANGE_ARGS, int numAtoms, MESH_ARG, SPLINE_ARGS, GLOBAL const real* RESTRICT grid, MOMENT_ARGS,
                         GLOBAL const real4* RESTRICT meshMoments, GLOBAL const real4* RESTRICT dipoles,
                         GLOBAL real4* RESTRICT sums, GLOBAL real* RESTRICT virials, STATUS_ARG) {
    if (isPassSkipped(status, ResultsPass))
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(GATHER_LANES);
    Derivatives d[NUM_SETS];
    interpolate(d, QUADRUPOLES && WANT_FORCES ? 3 : 2, lanes, mesh, firstPoints, lowWeights, highWeights, grid);

    const real4 low = meshMoments[lanes.sorted];
    const Vectors induced = channelDipoles(dipoles, lanes.sorted, numAtoms);
    SiteSum sum = {zeroPotential(), zero3()};
    FOR_EACH_SET (set) {
        const real3 gradient = GRADIENT(d[set], 0, 0, 0);
        const Tensor hessian = hessianOf(&d[set], 0, 0, 0);
        sum.potential.value += SET_WEIGHT * d[set].of[0][0][0];
        sum.potential.gradient += gradient * SET_WEIGHT;
        sum.potential.hessian = addScaled(sum.potential.hessian, SET_WEIGHT, hessian);
#if WANT_FORCES
        const real3 dipole = xyz(low) + transformVector(toMeshUnits(mesh), induced.of[OTHER_SET(set)]);
        real3 slope = gradient * low.w + apply(hessian, dipole);
#if QUADRUPOLES
        const Tensor q = loadTensor(meshMoments + numAtoms, lanes.sorted);
        slope += make_real3(contract(q, hessianOf(&d[set], 1, 0, 0)), contract(q, hessianOf(&d[set], 0, 1, 0)),
                            contract(q, hessianOf(&d[set], 0, 0, 1)));
#endif
        sum.force -= slope * SET_WEIGHT;
#endif
    }
    sum = laneSiteSum(lanes, sum);
#if WANT_VIRIAL
    // A strain changes the moments in mesh units: each site adds grad(phi) d^T + 2 H Q. The background's energy goes
    // with 1/V.
    const Multipole own = LOAD_MULTIPOLE(lanes.sorted);
    const Matrix fromMesh = transposed(toMeshUnits(mesh));
    const Tensor h = transformTensor(fromMesh, sum.potential.hessian);
    const real background = REAL(0.5) * own.charge * mesh->background;
    Matrix virial = {make_real3(background, 0, 0), make_real3(0, background, 0), make_real3(0, 0, background)};
    virial.x += apply(own.quadrupole, make_real3(h.xx, h.xy, h.xz)) * REAL(2);
    virial.y += apply(own.quadrupole, make_real3(h.xy, h.yy, h.yz)) * REAL(2);
    virial.z += apply(own.quadrupole, make_real3(h.xz, h.yz, h.zz)) * REAL(2);
    FOR_EACH_SET (set)
        virial = addProduct(virial, transformVector(fromMesh, laneSum3(lanes.size, GRADIENT(d[set], 0, 0, 0))),
                            (own.dipole + induced.of[OTHER_SET(set)]) * SET_WEIGHT);
    if (lanes.leads)
        storeMatrix(virials + lanes.sorted, numAtoms, virial);
#endif
    if (!lanes.leads)
        return;

    // The self energy is -(beta/sqrt(pi)) (q^2 + (2 beta^2/3) d^2 + (8 beta^4/5) Q:Q).
    const Matrix toLab = transposed(toMeshUnits(mesh));
    const Multipole m = LOAD_MULTIPOLE(lanes.sorted);
    const real beta = mesh->beta;
    sum.force = transformVector(toLab, sum.force);
    sum.potential.value += mesh->background - beta * (2 / SQRT_PI) * m.charge;
    sum.potential.gradient =
        transformVector(toLab, sum.potential.gradient) - (m.dipole + meanOfSets(induced)) * selfField(mesh);
    sum.potential.hessian = addScaled(transformTensor(toLab, sum.potential.hessian),
                                      REAL(-2.4) * beta * beta * selfField(mesh), m.quadrupole);
    storeSiteSum(sums, lanes.sorted, numAtoms, sum);
}
