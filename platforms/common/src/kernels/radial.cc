// The radial functions of a pair. Each series obeys dG_n/dr = -r G_(n+1), which is all that pairTerms.cc relies on.
// What a kernel does not use of a series costs nothing: the compiler drops it.
#include "multipoles.cc"

#define NUM_RADIAL 6
#define FOR_EACH_ORDER(n) _Pragma("unroll") for (int n = 0; n < NUM_RADIAL; n++)

typedef struct {
    real g[NUM_RADIAL];
} Radial;

// C_n = (2n-1)!!/r^(2n+1)
FUNCTION Radial coulombRadial(real inverseR) {
    Radial c;
    c.g[0] = inverseR;
#pragma unroll
    for (int n = 1; n < NUM_RADIAL; n++)
        c.g[n] = (2 * n - 1) * c.g[n - 1] * (inverseR * inverseR);
    return c;
}

// erfc(x), given exp(-x^2). In single precision, formula 7.1.26 of Abramowitz and Stegun, good to 1.5e-7.
FUNCTION real complementaryError(real x, real gaussian) {
#ifdef USE_DOUBLE_PRECISION
    return erfc(x);
#else
    const real t = RECIP(fma(0.3275911f, x, 1.0f));
    return gaussian * t *
           (0.254829592f + t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f))));
#endif
}

// Ewald's real-space series, for splitting parameter beta in 1/nm; the bare one without a box.
// B_0 = erfc(beta r)/r, and r^2 B_(n+1) = (2n+1) B_n + e_n with e_n = (2 beta/sqrt(pi)) (2 beta^2)^n exp(-beta^2 r^2).
FUNCTION Radial screenedRadial(real r2, real inverseR, real beta) {
#if PERIODIC
    const real gaussian = EXP(-beta * beta * r2);
    real e = beta * (2 / SQRT_PI) * gaussian;
    Radial b;
    b.g[0] = complementaryError(beta * r2 * inverseR, gaussian) * inverseR;
#pragma unroll
    for (int n = 1; n < NUM_RADIAL; n++) {
        b.g[n] = ((2 * n - 1) * b.g[n - 1] + e) * (inverseR * inverseR);
        e *= 2 * beta * beta;
    }
    return b;
#else
    return coulombRadial(inverseR);
#endif
}

// C_n - B_n, the part that the mesh computes. At short range the difference would cancel, so the highest order comes
// from a power series and the recurrence runs downwards.
FUNCTION Radial meshRadial(real r2, real inverseR, real beta) {
    Radial d;
#if PERIODIC
    const real x = beta * beta * r2;
    if (x < 1) {
        real e[NUM_RADIAL];
        FOR_EACH_ORDER (n)
            e[n] = n == 0 ? beta * (2 / SQRT_PI) * EXP(-x) : e[max(n - 1, 0)] * (2 * beta * beta);
        real series = 1;
#pragma unroll
        for (int k = sizeof(real) == 4 ? 7 : 15; k > 0; k--)
            series = 1 + series * x * (REAL(2) / (2 * (NUM_RADIAL + k) - 1));
        d.g[NUM_RADIAL - 1] = e[NUM_RADIAL - 1] * series * (REAL(1) / (2 * NUM_RADIAL - 1));
#pragma unroll
        for (int n = NUM_RADIAL - 2; n >= 0; n--)
            d.g[n] = (r2 * d.g[n + 1] + e[n]) * (REAL(1) / (2 * n + 1));
        return d;
    }
    const Radial c = coulombRadial(inverseR), b = screenedRadial(r2, inverseR, beta);
    FOR_EACH_ORDER (n)
        d.g[n] = c.g[n] - b.g[n];
#else
    FOR_EACH_ORDER (n)
        d.g[n] = 0;
#endif
    return d;
}

// Thole's exponent x = a (r/(f_i f_j))^3 is this times r^3. Negative for a pair that is not damped. a is that of the
// pair's types if the table has one, and otherwise the smaller of the two sites'.
FUNCTION real tholeRate(Polarity a, Polarity b, int numTholeTypes, GLOBAL const real* RESTRICT pairTholes) {
    const real inverseCube = a.inverseCube * b.inverseCube;
    const real ofPair = THOLE_PAIRS ? pairTholes[a.tholeType * numTholeTypes + b.tholeType] : -1;
    return inverseCube > 0 ? (ofPair < 0 ? fmin(a.thole, b.thole) : ofPair) * inverseCube : -1;
}

// (1 - lambda_n) C_n, what Thole damping takes away from orders 1 to 4. No damped term has the others.
FUNCTION Radial dampingRadial(real r2, real inverseR, real rate) {
    const real x = rate < 0 ? 80 : fmin(REAL(80), rate * r2 * r2 * inverseR);
    const real decay = EXP(-x);
    Radial lost = coulombRadial(inverseR);
    lost.g[1] *= decay;
    lost.g[2] *= decay * (1 + x);
    lost.g[3] *= decay * (1 + x * (1 + x * REAL(0.6)));
    lost.g[4] *= decay * (1 + x * (1 + x * (REAL(18) / 35 + x * (REAL(9) / 35))));
    return lost;
}

FUNCTION Radial radialDifference(Radial a, Radial b) {
    FOR_EACH_ORDER (n)
        a.g[n] -= b.g[n];
    return a;
}

// The pieces of G_n = s lambda_n C_n - (C_n - B_n), for a pair that may be scaled or damped.
typedef struct {
    Radial bare, damped, mesh;
} NearRadial;

FUNCTION NearRadial nearRadial(real r2, real beta, real rate) {
    // Coincident sites keep only what they do to each other through the mesh.
    const real inverseR = r2 < MIN_SEPARATION * MIN_SEPARATION ? 0 : RSQRT(r2);
    NearRadial parts;
    parts.bare = coulombRadial(inverseR);
    parts.damped = radialDifference(parts.bare, dampingRadial(r2, inverseR, rate));
    parts.mesh = meshRadial(r2, inverseR, beta);
    return parts;
}

// scale direct - mesh
FUNCTION Radial scaledRadial(real scale, Radial direct, Radial mesh) {
    FOR_EACH_ORDER (n)
        direct.g[n] = PERIODIC ? scale * direct.g[n] - mesh.g[n] : scale * direct.g[n];
    return direct;
}
