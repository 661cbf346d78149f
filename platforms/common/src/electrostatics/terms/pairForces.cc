// The real-space force on each site, and the potential that its permanent moments M feel, at fixed induced dipoles.
// After a Mutual solve, the same pairs give the whole field that each set feels.
#include "electrostatics/terms/pairLoops.cc"
#include "electrostatics/terms/siteSums.cc"

KERNEL void BOUNDED(FORCE_BLOCKS - WANT_VIRIAL) computePairForces(RANGE_ARGS, LOOP_ARGS, MOMENT_ARGS, MERGED_ARG,
                                                                  GLOBAL const real4* RESTRICT dipoles,
                                                                  GLOBAL real4* RESTRICT realSums,
                                                                  GLOBAL real* RESTRICT realVirials,
                                                                  GLOBAL real4* RESTRICT realField, STATUS_ARG) {
    if (isPassSkipped(status, ResultsPass))
        return;
    if (GLOBAL_ID == 0)
        status->trueResiduals[0] = status->trueResiduals[1] = 0;
    const LaneGroup lanes = JOIN_LANE_GROUP(FORCE_LANES);
    const Position position = positions[lanes.sorted];
    const real4 record = pairRecords[lanes.sorted];
    const int4 lengths = listLengths[lanes.sorted];
    const Multipole permanent = LOAD_MULTIPOLE(lanes.sorted);
    const Vectors induced = loadInduced(dipoles, lanes.sorted, numAtoms);
    SiteSum sum = zeroSiteSum();
    // The sum of force r^T. A pair's force is taken from the running sum, so that asking for it changes no bit of that.
    Matrix work = zeroMatrix();

    Vectors field = zeroVectors();
    BEGIN_NEAR_PAIRS
    const real3 before = sum.force;
    const NearPair pair = nearPair(r2, beta, record, pairRecords[j], pairTable);
    const Multipole other = LOAD_MULTIPOLE(j);
    const Vectors otherInduced = loadInduced(dipoles, j, numAtoms);
    const Scales factors = loadScales(scales, entry);
    sum = addNearPair(sum, permanent, induced, other, otherInduced, r, pair.screening, pair.damping, factors);
    work = addProduct(work, sum.force - before, r);
    FOR_EACH_SET (set)
        field.of[set] =
            addDipoleField(addFixedField(field.of[set], set, other, r, pair.screening, pair.damping, factors),
                           otherInduced.of[set], r, mutualTensor(pair.screening, pair.damping, factors).screened);
    END_PAIRS

    // The far pairs' field is minus what they add to the gradient, plus or minus the field of their surplus dipoles.
    // Meanwhile the near pairs' part waits in memory, since registers are short.
    FOR_EACH_SET (set)
        field.of[set] += sum.potential.gradient;
    if (GIVES_FIELDS)
        storeLaneField(lanes, realField, numAtoms, field);
    real3 surplusField = zero3();
    const MergedSite merged = merge(permanent, induced);
    BEGIN_FAR_PAIRS(1)
    const real3 before = sum.force;
    const MergedSite other = LOAD_MERGED(j);
    const Radial radial = farRadial(r2, beta);
    sum = addFarPair(sum, merged, other, r, radial);
    work = addProduct(work, sum.force - before, r);
    surplusField = addDipoleField(surplusField, other.surplus, r, radial);
    END_PAIRS

    sum = laneSiteSum(lanes, sum);
    if (lanes.leads)
        storeSiteSum(realSums, lanes.sorted, numAtoms, sum);
#if GIVES_FIELDS
    const Vectors farField =
        fieldsOfSets(-sum.potential.gradient, NUM_SETS == 2 ? laneSum3(lanes.size, surplusField) : zero3());
    if (lanes.leads) {
        field = loadVectors(realField, lanes.sorted, numAtoms);
        FOR_EACH_SET (set)
            field.of[set] += farField.of[set];
        storeVectors(realField, lanes.sorted, numAtoms, field);
    }
#endif
#if WANT_VIRIAL
    work = laneSumMatrix(lanes.size, work);
    if (lanes.leads)
        storeMatrix(realVirials + lanes.sorted, numAtoms, addMatrix(zeroMatrix(), REAL(-0.5), work));
#endif
}
