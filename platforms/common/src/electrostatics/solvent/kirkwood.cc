// The reaction field of Generalized Kirkwood solvent. Each site meets all sites, itself too.
#include "electrostatics/terms/laneFields.cc"
#include "electrostatics/terms/siteSums.cc"
#include "neighbors/box.cc"
#include "primitives/bfloat16.cc"
#include "primitives/failures.cc"

#include "physics/core/mergedSite.h"
#include "physics/models/kirkwood.h"

// solventSettings[0] holds the dielectric factors. For bornRadii, see bornRadii.cc.
#define KIRKWOOD_ARGS                                                                                                  \
    ORDER_ARGS, GLOBAL const real4 *RESTRICT solventSettings, GLOBAL const real4 *RESTRICT bornRadii, MOMENT_ARGS,     \
        GLOBAL const real4 *RESTRICT dipoles, GLOBAL real4 *RESTRICT longRangeField, STATUS_ARG
#define LOAD_WHOLE(i) merge(LOAD_MULTIPOLE(i), loadInduced(dipoles, i, numAtoms))

// In the body, j is the other site, r the vector to it, and pair their KirkwoodPair.
// clang-format off
#define BEGIN_ALL_PAIRS                                                                                                \
    const Position position = positions[lanes.sorted];                                                                 \
    const real4 born = bornRadii[lanes.sorted];                                                                        \
    const real3 dielectric = xyz(solventSettings[0]);                                                                  \
    for (int j = lanes.lane; j < numAtoms; j += lanes.size) {                                                          \
        const real3 r = separation(position, positions[j], box);                                                       \
        const real4 otherBorn = bornRadii[j];                                                                          \
        const KirkwoodPair pair = kirkwoodPair(squaredLength(r), born.x * otherBorn.x, born.y * otherBorn.y, dielectric);
#define END_PAIRS }
// clang-format on

// The first pass, which is never skipped; see isMeshIdle().
KERNEL void computeReactionField(RANGE_ARGS, KIRKWOOD_ARGS) {
    const LaneGroup lanes = JOIN_LANE_GROUP(FIELD_LANES);
    real3 ofTotals = zero3(), ofSurplus = zero3();
    BEGIN_ALL_PAIRS
    const MergedSite other = LOAD_WHOLE(j);
    ofTotals = addReactionField(ofTotals, other.total, r, pair.plain);
    ofSurplus = addReactionOfDipole(ofSurplus, other.surplus, r, pair.plain);
    END_PAIRS
    storeLaneField(lanes, longRangeField, numAtoms, fieldsOfSets(ofTotals, ofSurplus));
}

// Every later pass: the field of dipoles alone.
KERNEL void computeMutualReaction(RANGE_ARGS, KIRKWOOD_ARGS, SOURCES_ARG, int pass) {
    if (isPassSkipped(status, pass))
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(FIELD_LANES);
    Vectors field = zeroVectors();
    BEGIN_ALL_PAIRS
    const Vectors source = LOAD_SOURCES(sources, j);
    FOR_EACH_SET (set)
        field.of[set] = addReactionOfDipole(field.of[set], source.of[set], r, pair.plain);
    END_PAIRS
    storeLaneField(lanes, longRangeField, numAtoms, field);
}

#define COUPLING_ARGS int numCouplings, GLOBAL real4 *RESTRICT orderPairs

#if EXTRAPOLATED
// The forces have those of -d.K p/2, for d the order n of the d set and p = sum_l w_(l+n+1) mu_p^(l).
KERNEL void pairOrders(int numAtoms, COUPLING_ARGS, GLOBAL const real* RESTRICT orderWeights,
                       GLOBAL const real4* RESTRICT orderFields, POLARIZABILITIES_ARG) {
    const int i = GLOBAL_ID;
    if (i >= numAtoms)
        return;
    const real alpha = loadPolarizability(polarizabilities, i).alpha;
    for (int n = 0; n < numCouplings; n++) {
        real3 partner = zero3();
        for (int l = 0; l + n < numCouplings; l++)
            partner += xyz(orderFields[ORDER_INDEX(l, numAtoms + i)]) * orderWeights[l + n + 1];
        orderPairs[ORDER_INDEX(n, i)] = withW(xyz(orderFields[ORDER_INDEX(n, i)]) * alpha, 0);
        orderPairs[ORDER_INDEX(n, numAtoms + i)] = withW(partner * alpha, 0);
    }
}
#endif

// The energy is that of the sites' totals, less that of their surplus dipoles; see addFarPair().
KERNEL void computeKirkwoodForces(RANGE_ARGS, KIRKWOOD_ARGS, COUPLING_ARGS, GLOBAL real4* RESTRICT longRangeSums,
                                  GLOBAL real* RESTRICT byIntegral) {
    if (isPassSkipped(status, ResultsPass))
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(FORCE_LANES);
    const MergedSite own = LOAD_WHOLE(lanes.sorted);
    KirkwoodSum sum = {zeroSiteSum(), 0};
    real3 ofSurplus = zero3();
    BEGIN_ALL_PAIRS
    const MergedSite other = LOAD_WHOLE(j);
    sum = addKirkwoodMultipoles(sum, own.total, other.total, r, pair);
    if (NUM_SETS == 2)
        sum = addKirkwoodDipoles(sum, -own.surplus, other.surplus, r, pair);
    ofSurplus = addReactionOfDipole(ofSurplus, other.surplus, r, pair.plain);
#if EXTRAPOLATED && WANT_FORCES
    for (int n = 0; n < numCouplings; n++)
        FOR_EACH_SET (set)
            sum = addKirkwoodDipoles(sum, xyz(orderPairs[ORDER_INDEX(n, set * numAtoms + lanes.sorted)]) * SET_WEIGHT,
                                     xyz(orderPairs[ORDER_INDEX(n, OTHER_SET(set) * numAtoms + j)]), r, pair);
#endif
    END_PAIRS
    if (GIVES_FIELDS)
        storeLaneField(lanes, longRangeField, numAtoms, fieldsOfSets(-sum.site.potential.gradient, ofSurplus));
    sum.site = laneSiteSum(lanes, sum.site);
    sum.site.energy = born.w;
    const real byRadius = WANT_FORCES ? laneSum(lanes.size, sum.byRadius) : 0;
    if (lanes.leads) {
        storeSiteSum(longRangeSums, lanes.sorted, numAtoms, sum.site);
        byIntegral[lanes.sorted] = (byRadius - 6 * born.w) * born.z;
    }
}
