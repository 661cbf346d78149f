// The radial functions of a pair. Each series obeys dG_n/dr = -r G_(n+1), which is all that pairTerms.cc relies on.
// What a kernel does not use of a series costs nothing: the compiler drops it.

#define NUM_RADIAL 6
#define FOR_EACH_ORDER(n)                                                                                              \
    UNROLL                                                                                                             \
    for (int n = 0; n < NUM_RADIAL; n++)

typedef struct {
    real g[NUM_RADIAL];
} Radial;

// C_n = (2n-1)!!/r^(2n+1)
FUNCTION Radial coulombRadial(real inverseR) {
    Radial c;
    c.g[0] = inverseR;
    UNROLL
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
    UNROLL
    for (int n = 1; n < NUM_RADIAL; n++) {
        b.g[n] = ((2 * n - 1) * b.g[n - 1] + e) * (inverseR * inverseR);
        e *= 2 * beta * beta;
    }
    return b;
#else
    return coulombRadial(inverseR);
#endif
}

// C_n - B_n, the part that the mesh computes, for beta r < 1. There the difference would cancel, so the highest order
// comes from a power series and the recurrence runs downwards.
FUNCTION Radial shortMeshRadial(real r2, real beta) {
#ifdef USE_DOUBLE_PRECISION
    const int numTerms = 15;
#else
    const int numTerms = 7;
#endif
    const real x = beta * beta * r2;
    real e[NUM_RADIAL];
    FOR_EACH_ORDER (n)
        e[n] = n == 0 ? beta * (2 / SQRT_PI) * EXP(-x) : e[max(n - 1, 0)] * (2 * beta * beta);
    real series = 1;
    UNROLL
    for (int k = numTerms; k > 0; k--)
        series = 1 + series * x * (REAL(2) / (2 * (NUM_RADIAL + k) - 1));
    Radial d;
    d.g[NUM_RADIAL - 1] = e[NUM_RADIAL - 1] * series * (REAL(1) / (2 * NUM_RADIAL - 1));
    UNROLL
    for (int n = NUM_RADIAL - 2; n >= 0; n--)
        d.g[n] = (r2 * d.g[n + 1] + e[n]) * (REAL(1) / (2 * n + 1));
    return d;
}

// (1 - lambda_n) C_n, what Thole damping takes away from orders 1 to 4. No damped term has the others.
// Thole's exponent is rate r^3, and a negative rate means no damping.
FUNCTION Radial dampingRadial(real r2, real inverseR, real rate) {
    const real x = SELECT(rate < 0, REAL(80), fmin(REAL(80), rate * r2 * r2 * inverseR));
    const real decay = EXP(-x);
    Radial lost = coulombRadial(inverseR);
    lost.g[1] *= decay;
    lost.g[2] *= decay * (1 + x);
    lost.g[3] *= decay * (1 + x * (1 + x * REAL(0.6)));
    lost.g[4] *= decay * (1 + x * (1 + x * (REAL(18) / 35 + x * (REAL(9) / 35))));
    return lost;
}

// lambda_n C_n where Thole's exponent x is below SHORT_EXPONENT. Damping then takes nearly all, and the difference
// would cancel. lambda_n is exp(-x) times what the series of exp(x) has beyond the polynomial above.
#define SHORT_EXPONENT REAL(0.125)
FUNCTION Radial shortDampedRadial(real inverseR, real x) {
    real tail = 1;
    UNROLL
    for (int k = 9; k > 3; k--)
        tail = 1 + tail * x * (REAL(1) / k);
    const real decay = EXP(-x), square = decay * x * x, cubeOn = square * x * tail * (REAL(1) / 6);
    Radial damped = coulombRadial(inverseR);
    damped.g[0] = damped.g[5] = 0;
    damped.g[1] *= decay * x + square * REAL(0.5) + cubeOn;
    damped.g[2] *= square * REAL(0.5) + cubeOn;
    damped.g[3] *= square * REAL(-0.1) + cubeOn;
    damped.g[4] *= square * (REAL(-1) / 70 - x * (REAL(9) / 35)) + cubeOn;
    return damped;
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

// scale direct - mesh
FUNCTION Radial scaledRadial(real scale, Radial direct, Radial mesh) {
    FOR_EACH_ORDER (n)
        direct.g[n] = PERIODIC ? scale * direct.g[n] - mesh.g[n] : scale * direct.g[n];
    return direct;
}

// Two sites alone have no stable dipoles once this, alpha_i alpha_j (G_2 r^2 - G_1)^2, reaches 1.
FUNCTION real pairInstability(real r2, Radial damped, real scale, real alphaA, real alphaB) {
    const real coupling = scale * (damped.g[2] * r2 - damped.g[1]);
    return (alphaA * coupling) * (alphaB * coupling);
}
