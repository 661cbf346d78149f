// The derivative of the multipole energy by a global parameter, from what the evaluation has left.
#include "electrostatics/sites/frames.cc"
#include "neighbors/contextPositions.cc"
#include "primitives/controls.cc"
#include "primitives/failures.cc"
#include "primitives/totalIndices.h"

#include "physics/core/scales.h"
#include "physics/core/siteTerms.h"

// dU/d(alpha) has a term of weight w_(l+n) for each pair of the fields that induce orders l and n. Mutual polarization
// has one order, of weight 1, whose field is E + T mu.
FUNCTION real byPolarizability(int i, int numAtoms, FIELD_ARGS, CONTROLS_ARG, int numOrders,
                               GLOBAL const real* RESTRICT orderWeights, GLOBAL const real4* RESTRICT orderFields) {
    const int p = OTHER_SET(0) * numAtoms + i;
    real sum = 0;
    if (MUTUAL)
        sum = derivativeByPolarizability(TOTAL_FIELD(i) + externalField(controls),
                                         TOTAL_FIELD(p) + externalField(controls));
    for (int l = 0; l < numOrders; l++)
        for (int n = 0; l + n < numOrders; n++)
            sum += orderWeights[l + n] *
                   derivativeByPolarizability(xyz(orderFields[ORDER_INDEX(l, i)]), xyz(orderFields[ORDER_INDEX(n, p)]));
    return sum;
}

// Gives each site's term. The parameter's slopes start at controls[slopeStart].
KERNEL void differentiateSites(ORDER_ARGS, CONTEXT_ARGS, GLOBAL const int4* RESTRICT frames,
                               GLOBAL const real4* RESTRICT localMoments, GLOBAL const real* RESTRICT localMomentsYz,
                               GLOBAL const real2* RESTRICT particlePolarizabilities, GROUPS_ARG, CONTROLS_ARG,
                               int slopeStart, MOMENT_ARGS, GLOBAL const real4* RESTRICT dipoles, SITE_SUM_ARGS,
                               FIELD_ARGS, int numOrders, GLOBAL const real* RESTRICT orderWeights,
                               GLOBAL const real4* RESTRICT orderFields, GLOBAL real* RESTRICT terms, STATUS_ARG) {
    const int slot = GLOBAL_ID;
    if (slot >= numAtoms || isPassSkipped(status, ResultsPass))
        return;
    GLOBAL const real* slopes = controls + slopeStart;
    const real3 field = externalField(controls), fieldSlope = externalField(slopes);
    real sum = 0;
    const int particle = particleInSlot[slot], i = sortedIndex[particle];
    const Position position = positions[i];
    const real momentSlope = slopes[groups[particle].x];
    const real alphaSlope = slopes[groups[particle].y] * loadPolarizability(particlePolarizabilities, particle).alpha;
    real3 r = zero3();
    if (HAS_FIELD) {
        const mixed4 place = UNWRAPPED_POSITION(slot);
        r = make_real3((real)place.x, (real)place.y, (real)place.z);
        sum += derivativeByField(LOAD_MULTIPOLE(i), meanOfSets(loadVectors(dipoles, i, numAtoms)), r, fieldSlope);
    }
    if (momentSlope != 0) {
        Multipole m = loadMultipole(particle, numAtoms, localMoments, localMomentsYz);
        if (frames[particle].w != NoAxisType)
            m = inLabFrame(m, BUILD_FRAME(position, frames[particle]));
        sum += momentSlope * derivativeByMomentFactor(m, TOTAL_SITE_SUM(i).potential, r, field);
    }
    if (alphaSlope != 0)
        sum += alphaSlope *
               byPolarizability(i, numAtoms, realField, longRangeField, controls, numOrders, orderWeights, orderFields);
    terms[DerivativeTotal * numAtoms + i] = COULOMB_CONSTANT * sum;
}
