// The vdW energy of a pair, in kJ/mol, and its slope dU/dr, in kJ/mol/nm.

typedef struct {
    real energy, slope;
    real bySoftening; // dU/d(eta)
} VdwTerm;

// U = 4 epsilon (rho^-12 - rho^-6), with rho = r/sigma
FUNCTION VdwTerm lennardJones(real r, real inverseSigma, real epsilon) {
    const real inverseRho = RECIP((r * inverseSigma)), square = inverseRho * inverseRho,
               sixth = square * square * square;
    const VdwTerm term = {4 * epsilon * sixth * (sixth - 1),
                          epsilon * sixth * (24 - 48 * sixth) * inverseRho * inverseSigma, 0};
    return term;
}

// Halgren's buffered 14-7 potential, with rho = r/sigma and softening eta:
//     U = epsilon 1.07^7/(eta + (rho + 0.07)^7) (1.12/(eta + rho^7 + 0.12) - 2)
FUNCTION VdwTerm buffered147(real r, real inverseSigma, real epsilon, real softening) {
    const real rho = r * inverseSigma, buffered = rho + REAL(0.07);
    const real rho3 = rho * rho * rho, rho6 = rho3 * rho3;
    const real buffered3 = buffered * buffered * buffered, buffered6 = buffered3 * buffered3;
    const real outer = RECIP((SOFTCORE ? softening + buffered6 * buffered : buffered6 * buffered));
    const real inner = RECIP((rho6 * rho + (SOFTCORE ? softening + REAL(0.12) : REAL(0.12))));
    const real strength = epsilon * REAL(1.60578147647843) * outer, repulsion = REAL(1.12) * inner;
    const VdwTerm term = {strength * (repulsion - 2),
                          -7 * inverseSigma * strength *
                              ((repulsion - 2) * buffered6 * outer + repulsion * rho6 * inner),
                          -strength * ((repulsion - 2) * outer + repulsion * inner)};
    return term;
}

FUNCTION VdwTerm vdwTerm(real r, real inverseSigma, real epsilon, real softening) {
    return LENNARD_JONES ? lennardJones(r, inverseSigma, epsilon) : buffered147(r, inverseSigma, epsilon, softening);
}

// Multiplies by S = 1 - 10 t^3 + 15 t^4 - 6 t^5, where t goes from 0 at the start of the taper to 1 at the cutoff.
FUNCTION VdwTerm tapered(VdwTerm term, real r, real cutoff) {
    const real inverseWidth = 1 / ((1 - TAPER_START) * cutoff);
    // Counted back from the cutoff, so that S is exactly 0 there.
    const real t = SATURATE(1 + (r - cutoff) * inverseWidth), both = t - t * t;
    const real taper = 1 + t * t * t * (-10 + t * (15 - 6 * t));
    const VdwTerm result = {term.energy * taper, term.slope * taper - term.energy * both * both * (30 * inverseWidth),
                            term.bySoftening * taper};
    return result;
}
