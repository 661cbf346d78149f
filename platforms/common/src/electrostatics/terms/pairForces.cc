// The real-space force on each site, and the potential that its permanent moments M feel, at fixed induced dipoles.
#include "electrostatics/terms/pairLoops.cc"
#include "electrostatics/terms/siteSums.cc"

FUNCTION Vectors loadInduced(GLOBAL const real4* RESTRICT dipoles, int i, int numAtoms) {
    return POLARIZABLE ? loadVectors(dipoles, i, numAtoms) : zeroVectors();
}

KERNEL void BOUNDED(FORCE_BLOCKS - WANT_VIRIAL) computePairForces(RANGE_ARGS, LOOP_ARGS, MOMENT_ARGS,
                                                                  GLOBAL const real4* RESTRICT dipoles,
                                                                  GLOBAL real4* RESTRICT realSums,
                                                                  GLOBAL real* RESTRICT realVirials, STATUS_ARG) {
    if (isPassSkipped(status, ResultsPass))
        return;
    const LaneGroup lanes = JOIN_LANE_GROUP(FORCE_LANES);
    const Position position = positions[lanes.sorted];
    const real4 record = pairRecords[lanes.sorted];
    const int4 lengths = listLengths[lanes.sorted];
    const Multipole permanent = LOAD_MULTIPOLE(lanes.sorted);
    const Vectors induced = loadInduced(dipoles, lanes.sorted, numAtoms);
    SiteSum sum = {zeroPotential(), zero3()};
    // The sum of force r^T. A pair's force is taken from the running sum, so that asking for it changes no bit of that.
    Matrix work = zeroMatrix();

    BEGIN_NEAR_PAIRS
    const real3 before = sum.force;
    const NearPair pair = nearPair(r2, beta, record, pairRecords[j], pairTable);
    sum = addNearPair(sum, permanent, induced, LOAD_MULTIPOLE(j), loadInduced(dipoles, j, numAtoms), r, pair.screening,
                      pair.damping, loadScales(scales, entry));
    work = addProduct(work, sum.force - before, r);
    END_PAIRS

    const MergedSite merged = merge(permanent, induced);
    BEGIN_FAR_PAIRS
    const real3 before = sum.force;
    sum = addFarPair(sum, merged, merge(LOAD_MULTIPOLE(j), loadInduced(dipoles, j, numAtoms)), r, farRadial(r2, beta));
    work = addProduct(work, sum.force - before, r);
    END_PAIRS

    sum = laneSiteSum(lanes, sum);
    if (lanes.leads)
        storeSiteSum(realSums, lanes.sorted, numAtoms, sum);
#if WANT_VIRIAL
    work = laneSumMatrix(lanes.size, work);
    if (lanes.leads)
        storeMatrix(realVirials + lanes.sorted, numAtoms, addMatrix(zeroMatrix(), REAL(-0.5), work));
#endif
}
