// The force on a site, and the potential that its permanent moments M feel, from one pair at fixed induced dipoles.
// The energy of a pair is
//     U(M_i, M_j) + 1/2 [U(M_i, d_j) + U(d_i, M_j)]_polar + 1/2 [U(M_i, p_j) + U(p_i, M_j)]_direct
//                 + 1/2 [U(d_i, p_j) + U(p_i, d_j)]_mutual,
// for dipole sets d and p, with the scale factors named. Only Mutual polarization has the last term.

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
    if (NUM_SETS == 2 || (POLARIZABLE && !MUTUAL))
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
