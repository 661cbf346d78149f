// A pair energy that depends on the distance alone, and what a cutoff and lambda do to it.

typedef struct {
    real energy; // kJ/mol
    real slope;  // dU/dr, kJ/mol/nm
    real byEta;  // dU/d(eta), for the soft core's buffer eta
} PairTerm;

// Multiplies by S = 1 - 10 t^3 + 15 t^4 - 6 t^5, where t goes from 0 at the start of the taper to 1 at the cutoff.
FUNCTION PairTerm tapered(PairTerm term, real r, real cutoff, real inverseWidth) {
    // t is counted back from the cutoff, so that S is exactly 0 there.
    real t = SATURATE(1 + (r - cutoff) * inverseWidth), both = t - t * t;
    real taper = 1 + t * t * t * (-10 + t * (15 - 6 * t));
    PairTerm result = {term.energy * taper, term.slope * taper - term.energy * both * both * (30 * inverseWidth),
                       term.byEta * taper};
    return result;
}

// An alchemical pair has the energy strength U(r, eta) (Jiao et al. 2008).
typedef struct {
    real strength, eta;
    real strengthSlope, etaSlope; // their derivatives by lambda
} SoftCoreFactors;

// dU/d(lambda), from the term at full strength. A part that overflows counts for nothing where its factor is zero.
FUNCTION real lambdaDerivative(PairTerm whole, SoftCoreFactors core) {
    real throughEta = core.strength * core.etaSlope;
    return SELECT(core.strengthSlope == 0, REAL(0), core.strengthSlope * whole.energy) +
           SELECT(throughEta == 0, REAL(0), throughEta * whole.byEta);
}
