// The real-space force on each site, and the potential that its permanent moments M feel, at fixed induced dipoles.
// The energy of a pair is
//     U(M_i, M_j) + 1/2 [U(M_i, d_j) + U(d_i, M_j)]_polar + 1/2 [U(M_i, p_j) + U(p_i, M_j)]_direct
//                 + 1/2 [U(d_i, p_j) + U(p_i, d_j)]_mutual,
// for dipole sets d and p, with the scale factors named. Only Mutual polarization has the last term.
#include "failures.cc"
#include "pairLoop.cc"
#include "pairTerms.cc"
#include "siteSums.cc"

FUNCTION Vectors loadInduced(GLOBAL const real4* RESTRICT dipoles, int i, int numAtoms) {
    return POLARIZABLE ? loadVectors(dipoles, i, numAtoms) : zeroVectors();
}

// A far pair has one radial series for all terms. Its energy is then that of the sites' total moments, with the mean
// of the two sets, less that of two surplus dipoles.
typedef struct {
    Multipole total;
    real3 surplus;
} MergedSite;

FUNCTION MergedSite merge(Multipole permanent, Vectors induced) {
    MergedSite site = {permanent, meanOfSets(induced)};
    if (POLARIZABLE)
        site.total.dipole += site.surplus;
    if (MUTUAL)
        site.surplus = induced.of[0] - site.surplus;
    return site;
}

FUNCTION SiteSum addFarPair(SiteSum sum, MergedSite target, MergedSite other, real3 r, Radial radial) {
    const Source source = multipoleSource(other.total, r, radial);
    sum.potential = addPotential(sum.potential, source, r);
    sum.force = addMultipoleForce(sum.force, target.total, source, r);
    if (NUM_SETS == 2)
        sum.force = addDipoleDipoleForce(sum.force, -target.surplus, other.surplus, r, radial);
    return sum;
}

FUNCTION SiteSum addNearPair(SiteSum sum, Multipole target, Vectors targetInduced, Multipole other,
                             Vectors otherInduced, real3 r, NearRadial parts, real4 scale) {
    Source source = multipoleSource(other, r, scaledRadial(scale.x, parts.bare, parts.mesh));
#if POLARIZABLE
    FOR_EACH_SET (set) {
        const Radial radial = scaledRadial(fieldScale(scale, OTHER_SET(set)), parts.damped, parts.mesh);
        const real3 weighted = targetInduced.of[set] * SET_WEIGHT;
        source = withDipole(source, otherInduced.of[set] * SET_WEIGHT, r, radial);
        sum.force = addForceOnDipole(sum.force, weighted, multipoleSource(other, r, radial), r);
        if (MUTUAL)
            sum.force = addDipoleDipoleForce(sum.force, weighted, otherInduced.of[OTHER_SET(set)], r,
                                             scaledRadial(scale.w, parts.damped, parts.mesh));
    }
#endif
    sum.potential = addPotential(sum.potential, source, r);
    sum.force = addMultipoleForce(sum.force, target, source, r);
    return sum;
}

KERNEL void BOUNDED(FORCE_BLOCKS - WANT_VIRIAL) computePairForces(RANGE_ARGS, PAIR_ARGS, MOMENT_ARGS,
                                                                  GLOBAL const real4* RESTRICT dipoles,
                                                                  GLOBAL real4* RESTRICT sums,
                                                                  GLOBAL real* RESTRICT virials, STATUS_ARG) {
    if (isPassSkipped(status, Unset))
        return;
    const Team team = JOIN_TEAM(FORCE_TEAM);
    const Position position = positions[team.atom];
    const Polarity polarity = loadPolarity(polarities, team.atom);
    const int2 lengths = listLengths[team.atom];
    const Multipole permanent = LOAD_MULTIPOLE(team.atom);
    const Vectors induced = loadInduced(dipoles, team.atom, numAtoms);
    SiteSum sum = {zeroPotential(), zero3()};
    // The sum of force r^T. A pair's force is taken from the running sum, so that asking for it changes no bit of that.
    Matrix work = zeroMatrix();

    BEGIN_NEAR_PAIRS
    const real3 before = sum.force;
    sum =
        addNearPair(sum, permanent, induced, LOAD_MULTIPOLE(j), loadInduced(dipoles, j, numAtoms), r,
                    nearRadial(r2, beta, THOLE_RATE(polarity, loadPolarity(polarities, j))), scales[entryClass(entry)]);
    work = addProduct(work, sum.force - before, r);
    END_PAIRS

    const MergedSite merged = merge(permanent, induced);
    BEGIN_FAR_PAIRS
    const real3 before = sum.force;
    sum = addFarPair(sum, merged, merge(LOAD_MULTIPOLE(j), loadInduced(dipoles, j, numAtoms)), r,
                     screenedRadial(r2, RSQRT(r2), beta));
    work = addProduct(work, sum.force - before, r);
    END_PAIRS

    sum = teamSiteSum(team, sum);
    if (team.leads)
        storeSiteSum(sums, team.atom, numAtoms, sum);
#if WANT_VIRIAL
    work = teamSumMatrix(team.size, work);
    if (team.leads)
        storeMatrix(virials + team.atom, numAtoms, addMatrix(zeroMatrix(), REAL(-0.5), work));
#endif
}
