// AMOEBA's pair model: Thole damping with the exponent x = a (r/(f_i f_j))^3 (Thole 1981; Ren and Ponder 2003).
// f is a site's damping factor in nm^(1/2). The parameter a is that of the pair's types if the table has one, and
// otherwise the smaller of the two sites'.
//
// A site's record holds 1/f^3 (0 if it is undamped), a, and its row and its column in the table.

#ifdef PAIR_MODEL_SETUP

PairParameters describeSites(const MultipoleModel& model, bool doublePrecision) {
    std::vector<double> leastOfType(model.numTholeTypes, HUGE_VAL);
    for (size_t k = 0; k < model.pairTholes.size(); k++)
        if (double& least = leastOfType[k / model.numTholeTypes]; model.pairTholes[k] >= 0.0)
            least = std::min(least, model.pairTholes[k]);

    // From this exponent on, damping changes nothing at the working precision.
    const double undamped = doublePrecision ? 45.0 : 25.0;
    PairParameters parameters;
    parameters.table = model.pairTholes;
    for (const MultipoleSite& site : model.sites) {
        const double f = site.dampingFactor, type = site.tholeType;
        const double least = std::max(std::min(site.thole, leastOfType[site.tholeType]), 1e-20);
        // The limit keeps a product of two within the range of a float.
        const double inverseCube = f > 0.0 ? std::min(1e15, std::pow(f, -3)) : 0.0;
        parameters.records.push_back({inverseCube, site.thole, type * model.numTholeTypes, type});
        parameters.ranges.push_back({f * f, f > 0.0 ? std::pow(undamped / least, 2.0 / 3.0) : 0.0});
    }
    return parameters;
}

#else
#include "physics/core/dampedPair.h"
#include "physics/models/tholeLoss.h"

// Thole's exponent is this times r^3. It is negative for a pair that is not damped.
FUNCTION real tholeRate(real4 target, real4 source, PAIR_TABLE table) {
    real thole = fmin(target.y, source.y), inverseCube = target.x * source.x;
    if (HAS_TABLE(table)) {
        real ofPair = LOOK_UP(table, target.z + source.w);
        thole = SELECT(ofPair < 0, thole, ofPair);
    }
    return SELECT(inverseCube > 0, thole * inverseCube, REAL(-1));
}

// Gives lambda_n C_n where Thole's exponent x is below SHORT_EXPONENT. Damping then takes nearly all, and the
// difference would cancel. lambda_n is exp(-x) times what the series of exp(x) has beyond the polynomial in
// tholeLoss().
#define SHORT_EXPONENT REAL(0.125)
FUNCTION Radial shortTholeRadial(real inverseR, real x) {
    real tail = 1;
    UNROLL
    for (int k = 9; k > 3; k--)
        tail = 1 + tail * x * (REAL(1) / k);
    real decay = EXP(-x), square = decay * x * x, cubeOn = square * x * tail * (REAL(1) / 6);
    Radial damped = coulombRadial(inverseR);
    damped.g[0] = damped.g[5] = 0;
    damped.g[1] *= decay * x + square * REAL(0.5) + cubeOn;
    damped.g[2] *= square * REAL(0.5) + cubeOn;
    damped.g[3] *= square * REAL(-0.1) + cubeOn;
    damped.g[4] *= square * (REAL(-1) / 70 - x * (REAL(9) / 35)) + cubeOn;
    return damped;
}

FUNCTION Damping dampPair(real r2, real inverseR, Screening screening, real4 target, real4 source, PAIR_TABLE table,
                          int maxOrder) {
    real rate = tholeRate(target, source, table), x = rate * r2 * r2 * inverseR;
    Damping damping = dampingFromLoss(tholeLoss(r2, inverseR, rate), screening, inverseR);
    CONDITION isShort = (rate >= 0) & (x < SHORT_EXPONENT);
    if (screening.isSplit && RARELY(ANY_PAIR(isShort)))
        damping = replaceDamping(damping, isShort, shortTholeRadial(inverseR, x));
    return truncatedDamping(damping, maxOrder);
}

#endif
