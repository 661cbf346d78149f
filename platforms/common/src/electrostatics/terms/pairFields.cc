// The real-space fields at the polarizable sites.
#include "neighbors/pairLists.cc"
#include "physics/core/pairTerms.h"
#include "primitives/bfloat16.cc"
#include "primitives/failures.cc"

FUNCTION void storeLaneField(LaneGroup lanes, GLOBAL real4* RESTRICT fields, int numAtoms, Vectors field) {
    FOR_EACH_SET (set)
        field.of[set] = laneSum3(lanes.size, field.of[set]);
    if (lanes.leads)
        storeVectors(fields, lanes.sorted, numAtoms, field);
}

// The solver needs the field at the polarizable sites, and a derivative needs it at those that vary. Under Mutual
// polarization, that takes a pass of its own among the results.
FUNCTION bool needsField(Polarity polarity, bool amongResults) {
    if (GIVEN_DIPOLES)
        return true;
    if (MUTUAL)
        return amongResults ? polarity.varies : polarity.polarizability > 0;
    return polarity.polarizability > 0 || polarity.varies;
}

// The first pass: the field of the permanent moments and, under Mutual polarization, of the guessed dipoles too.
// It also keeps the preconditioner's couplings.
KERNEL void BOUNDED(FIELD_BLOCKS) computeFirstField(RANGE_ARGS, PAIR_ARGS, MOMENT_ARGS,
                                                    GLOBAL const real4* RESTRICT dipoles, GLOBAL real4* RESTRICT fields,
                                                    GLOBAL int2* RESTRICT couplings, STATUS_ARG, int pass) {
    if (isPassSkipped(status, pass))
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(FIELD_LANES);
    const Position position = positions[lanes.sorted];
    const Polarity polarity = loadPolarity(polarities, lanes.sorted);
    const int2 lengths = needsField(polarity, pass == ResultsPass) ? listLengths[lanes.sorted] : make_int2(0, 0);
    if (DERIVATIVES && pass == ResultsPass && !WARP_ANY(polarity.varies))
        return;
    Vectors field = zeroVectors();
    real3 unscaledField = zero3();

    BEGIN_FAR_PAIRS
    const Radial radial = screenedRadial(r2, RSQRT(r2), beta);
    unscaledField = addField(unscaledField, multipoleSource(LOAD_MULTIPOLE(j), r, radial), r);
#if MUTUAL
    const Vectors guess = loadVectors(dipoles, j, numAtoms);
    FOR_EACH_SET (set)
        field.of[set] = addDipoleField(field.of[set], guess.of[set], r, radial);
#endif
    END_PAIRS
    FOR_EACH_SET (set)
        field.of[set] += unscaledField;

    BEGIN_NEAR_PAIRS
    const Polarity other = loadPolarity(polarities, j);
    const NearRadial parts = nearRadial(r2, beta, THOLE_RATE(polarity, other));
    const Multipole source = LOAD_MULTIPOLE(j);
    const real4 scale = scales[entryClass(entry)];
    FOR_EACH_SET (set) {
        const Radial radial = scaledRadial(fieldScale(scale, set), parts.damped, parts.mesh);
        field.of[set] = addField(field.of[set], multipoleSource(source, r, radial), r);
    }
#if MUTUAL
    const Vectors guess = loadVectors(dipoles, j, numAtoms);
    FOR_EACH_SET (set)
        field.of[set] =
            addDipoleField(field.of[set], guess.of[set], r, scaledRadial(scale.w, parts.damped, parts.mesh));
    if (GIVEN_DIPOLES || pass == ResultsPass)
        continue;
    if (lanes.active)
        couplings[slot] = packCoupling(r, scale.w * parts.damped.g[1], scale.w * parts.damped.g[2]);
    if (pairInstability(r2, parts.damped, scale.w, polarity.polarizability, other.polarizability) >= 1)
        reportFailure(status, 0, Catastrophe, particleOf(position));
#endif
    END_PAIRS

    storeLaneField(lanes, fields, numAtoms, field);
}

#if MUTUAL || EXTRAPOLATED
// The forces of Extrapolated polarization need the gradient of each order's field too.
typedef struct {
    Vectors field;
    Tensor hessian[NUM_SETS];
} MutualSum;

FUNCTION void addMutualPair(MutualSum* sum, Vectors source, real3 r, Radial radial) {
    FOR_EACH_SET (set) {
        sum->field.of[set] = addDipoleField(sum->field.of[set], source.of[set], r, radial);
        if (EXTRAPOLATED)
            sum->hessian[set] = addDipoleHessian(sum->hessian[set], source.of[set], r, radial);
    }
}

// Every later pass: the field T mu of dipoles alone.
KERNEL void BOUNDED(MUTUAL_BLOCKS) computeMutualField(RANGE_ARGS, PAIR_ARGS, GLOBAL const real4* RESTRICT sources,
                                                      GLOBAL real4* RESTRICT fields, GLOBAL real4* RESTRICT hessians,
                                                      STATUS_ARG, int pass) {
    if (isPassSkipped(status, pass))
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(FIELD_LANES);
    const Position position = positions[lanes.sorted];
    const Polarity polarity = loadPolarity(polarities, lanes.sorted);
    const int2 lengths = needsField(polarity, pass == ResultsPass) ? listLengths[lanes.sorted] : make_int2(0, 0);
    MutualSum sum;
    sum.field = zeroVectors();
    FOR_EACH_SET (set)
        sum.hessian[set] = zeroTensor();

    BEGIN_FAR_PAIRS
    addMutualPair(&sum, loadSources(sources, j, numAtoms), r, screenedRadial(r2, RSQRT(r2), beta));
    END_PAIRS

    BEGIN_NEAR_PAIRS
    const real rate = THOLE_RATE(polarity, loadPolarity(polarities, j));
#if SCALES_MUTUAL || (EXTRAPOLATED && DERIVATIVES)
    const NearRadial parts = nearRadial(r2, beta, rate);
    const Radial radial = scaledRadial(scales[entryClass(entry)].w, parts.damped, parts.mesh);
#else
    // The same more cheaply. It is wrong for coincident sites, but nothing then uses the field of one at the other.
    const real inverseR = RSQRT(fmax(r2, MIN_SEPARATION * MIN_SEPARATION));
    const Radial radial = radialDifference(screenedRadial(r2, inverseR, beta), dampingRadial(r2, inverseR, rate));
#endif
    addMutualPair(&sum, loadSources(sources, j, numAtoms), r, radial);
    END_PAIRS

    storeLaneField(lanes, fields, numAtoms, sum.field);
#if EXTRAPOLATED
    FOR_EACH_SET (set) {
        const Tensor hessian = laneSumTensor(lanes.size, sum.hessian[set]);
        if (lanes.leads)
            storeTensor(hessians, set * numAtoms + lanes.sorted, hessian);
    }
#endif
}
#endif
