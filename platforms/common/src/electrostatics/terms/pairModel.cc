// Chooses the radial series of a pair that may be scaled or damped.
#include "primitives/multipoles.cc"

#include "physics/core/radialSeries.h"

// C_n - B_n
FUNCTION Radial meshRadial(real r2, real inverseR, real beta) {
#if PERIODIC
    if (beta * beta * r2 < 1)
        return shortMeshRadial(r2, beta);
    return radialDifference(coulombRadial(inverseR), screenedRadial(r2, inverseR, beta));
#else
    const Radial none = {{0}};
    return none;
#endif
}

// Thole's exponent x = a (r/(f_i f_j))^3 is this times r^3. Negative for a pair that is not damped. a is that of the
// pair's types if the table has one, and otherwise the smaller of the two sites'.
FUNCTION real tholeRate(Polarity a, Polarity b, int numTholeTypes, GLOBAL const real* RESTRICT pairTholes) {
    const real inverseCube = a.inverseCube * b.inverseCube;
    const real ofPair = THOLE_PAIRS ? pairTholes[a.tholeType * numTholeTypes + b.tholeType] : -1;
    return inverseCube > 0 ? (ofPair < 0 ? fmin(a.thole, b.thole) : ofPair) * inverseCube : -1;
}

FUNCTION NearRadial nearRadial(real r2, real beta, real rate) {
    // Coincident sites keep only what they do to each other through the mesh.
    const real inverseR = r2 < MIN_SEPARATION * MIN_SEPARATION ? 0 : RSQRT(r2);
    NearRadial parts;
    parts.bare = coulombRadial(inverseR);
    const real x = rate * r2 * r2 * inverseR;
    if (rate >= 0 && x < SHORT_EXPONENT)
        parts.damped = shortDampedRadial(inverseR, x);
    else
        parts.damped = radialDifference(parts.bare, dampingRadial(r2, inverseR, rate));
    parts.mesh = meshRadial(r2, inverseR, beta);
    return parts;
}
