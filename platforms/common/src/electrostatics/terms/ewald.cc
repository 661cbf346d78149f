// Ewald's long-range term at the sites: the potential on the mesh, less what each site put there itself.
#include "electrostatics/terms/laneFields.cc"
#include "electrostatics/terms/siteSums.cc"
#include "mesh/interpolate.cc"

#include "physics/core/ewaldSites.h"

// The energy on the mesh is half that of one channel's moments in the other's potential. Without Mutual polarization it
// must lack the term between induced dipoles, which it does when the channels hold M and M + mu_d + mu_p.
KERNEL void mergeSets(int numAtoms, GLOBAL const real4* RESTRICT dipoles, GLOBAL real4* RESTRICT mergedDipoles) {
    const int i = GLOBAL_ID;
    if (i < numAtoms)
        mergedDipoles[numAtoms + i] = withW(meanOfSets(loadVectors(dipoles, i, numAtoms)) * REAL(2), 0);
}

// The field of what a pass has spread: dipoles, with the permanent moments in pass 0.
KERNEL void gatherField(RANGE_ARGS, GATHER_ARGS, MOMENT_ARGS, GLOBAL const real4* RESTRICT dipoles, SOURCES_ARG,
                        GLOBAL real4* RESTRICT longRangeField, GLOBAL real4* RESTRICT longRangeHessians, STATUS_ARG,
                        int pass) {
    if (isMeshIdle(mesh, status, pass))
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(GATHER_LANES);
    const Matrix toLab = transposed(toMeshUnits(mesh));
    const bool isWhole = pass == 0;
    const Vectors own = isWhole ? loadVectors(dipoles, lanes.sorted, numAtoms) : LOAD_SOURCES(sources, lanes.sorted);
    const real3 permanent = isWhole ? LOAD_MULTIPOLE(lanes.sorted).dipole : zero3();
    Derivatives d[NUM_SETS];
    INTERPOLATE(d, EXTRAPOLATED ? 2 : 1);
    FOR_EACH_SET (set) {
        const real3 gradient = transformVector(toLab, laneSum3(lanes.size, GRADIENT(d[set], 0, 0, 0)));
        if (lanes.leads)
            longRangeField[set * numAtoms + lanes.sorted] =
                withW((permanent + own.of[set]) * selfFieldFactor(mesh->beta) - gradient, 0);
#if EXTRAPOLATED
        const Tensor hessian = transformTensor(toLab, laneSumTensor(lanes.size, hessianOf(&d[set], 0, 0, 0)));
        if (lanes.leads)
            storeTensor(longRangeHessians, set * numAtoms + lanes.sorted, hessian);
#endif
    }
}

// The force on the moments of each channel in the other's potential, and the mean potential of the two.
KERNEL void gatherForces(RANGE_ARGS, GATHER_ARGS, MOMENT_ARGS, GLOBAL const real* RESTRICT netCharge,
                         GLOBAL const real4* RESTRICT dipoles, GLOBAL real4* RESTRICT longRangeSums,
                         GLOBAL real* RESTRICT longRangeVirials, GLOBAL real4* RESTRICT longRangeField, STATUS_ARG) {
    if (isPassSkipped(status, ResultsPass))
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(GATHER_LANES);
    Derivatives d[NUM_SETS];
    INTERPOLATE(d, QUADRUPOLES && WANT_FORCES ? 3 : 2);

    const Multipole m = LOAD_MULTIPOLE(lanes.sorted);
    const Matrix toLab = transposed(toMeshUnits(mesh));
    const Vectors induced = loadInduced(dipoles, lanes.sorted, numAtoms);
    SiteSum sum = zeroSiteSum();
    FOR_EACH_SET (set) {
        const real3 gradient = GRADIENT(d[set], 0, 0, 0);
        const Tensor hessian = hessianOf(&d[set], 0, 0, 0);
        sum.potential.value += SET_WEIGHT * d[set].of[0][0][0];
        sum.potential.gradient += gradient * SET_WEIGHT;
        sum.potential.hessian = addScaled(sum.potential.hessian, SET_WEIGHT, hessian);
#if WANT_FORCES
        const real3 dipole = transformVector(toMeshUnits(mesh), m.dipole + induced.of[OTHER_SET(set)]);
        real3 slope = gradient * m.charge + apply(hessian, dipole);
#if QUADRUPOLES
        const Tensor q = transformTensor(toMeshUnits(mesh), m.quadrupole);
        slope += make_real3(contract(q, hessianOf(&d[set], 1, 0, 0)), contract(q, hessianOf(&d[set], 0, 1, 0)),
                            contract(q, hessianOf(&d[set], 0, 0, 1)));
#endif
        sum.force -= slope * SET_WEIGHT;
#endif
#if GIVES_FIELDS
        const real3 field = (m.dipole + induced.of[set]) * selfFieldFactor(mesh->beta) -
                            transformVector(toLab, laneSum3(lanes.size, gradient));
        if (lanes.leads)
            longRangeField[set * numAtoms + lanes.sorted] = withW(field, 0);
#endif
    }
    sum = laneSiteSum(lanes, sum);
    const real background = backgroundPotential(*netCharge, mesh->inverseVolume, mesh->beta);
    sum.force = transformVector(toLab, sum.force);
    sum.potential.value += background;
    sum.potential.gradient = transformVector(toLab, sum.potential.gradient);
    sum.potential.hessian = transformTensor(toLab, sum.potential.hessian);
#if WANT_VIRIAL
    Matrix virial = quadrupoleVirial(m.quadrupole, sum.potential.hessian);
    FOR_EACH_SET (set)
        virial = addProduct(virial, transformVector(toLab, laneSum3(lanes.size, GRADIENT(d[set], 0, 0, 0))),
                            (m.dipole + induced.of[OTHER_SET(set)]) * SET_WEIGHT);
    // The background's energy goes with 1/V.
    const Matrix identity = {make_real3(1, 0, 0), make_real3(0, 1, 0), make_real3(0, 0, 1)};
    if (lanes.leads)
        storeMatrix(longRangeVirials + lanes.sorted, numAtoms,
                    addMatrix(virial, REAL(0.5) * m.charge * background, identity));
#endif
    sum.potential = withoutSelfPotential(sum.potential, m, meanOfSets(induced), mesh->beta);
    if (lanes.leads)
        storeSiteSum(longRangeSums, lanes.sorted, numAtoms, sum);
}
