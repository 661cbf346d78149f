// A pair model for the tests, which shows what a new one takes. Induced dipoles see every site as a Gaussian charge,
// so that lambda_n C_n is the series of erf(r/w)/r, with w^2 = w_i^2 + w_j^2.
//
// A site's record holds w_i^2. Its width w_i is the square of its damping factor, in nm, which must be positive.

#ifdef PAIR_MODEL_SETUP

PairParameters describeSites(const MultipoleModel& model, bool doublePrecision) {
    double widest2 = 0.0;
    PairParameters parameters;
    for (const MultipoleSite& site : model.sites) {
        parameters.records.push_back({std::pow(site.dampingFactor, 4), 0.0, 0.0, 0.0});
        widest2 = std::max(widest2, parameters.records.back()[0]);
    }
    // Damping falls off as exp(-r^2/w^2).
    parameters.ranges.assign(model.sites.size(), {std::sqrt(2 * widest2), doublePrecision ? 45.0 : 25.0});
    return parameters;
}

#else
#include "physics/core/dampedPair.h"

FUNCTION Damping dampPair(real r2, real inverseR, Screening screening, real4 target, real4 source, PAIR_TABLE table,
                          int maxOrder) {
    (void)table;
    real inverseWidth = RSQRT(target.x + source.x);
    Damping damping = dampingFromLoss(erfcRadial(r2, inverseR, inverseWidth), screening, inverseR);
    CONDITION isShort = inverseWidth * inverseWidth * r2 < 1;
    if (screening.isSplit && ANY_PAIR(isShort))
        damping = replaceDamping(damping, isShort, shortErfRadial(r2, inverseWidth));
    return truncatedDamping(damping, maxOrder);
}

#endif
