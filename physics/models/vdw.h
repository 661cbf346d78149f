// The van der Waals energy of a pair. r and sigma are in nm, and epsilon in kJ/mol.

// U = 4 epsilon (rho^-12 - rho^-6), with rho = r/sigma
FUNCTION PairTerm lennardJones(real r, real inverseSigma, real epsilon) {
    real inverseRho = RECIP((r * inverseSigma)), square = inverseRho * inverseRho, sixth = square * square * square;
    PairTerm term = {4 * epsilon * sixth * (sixth - 1), epsilon * sixth * (24 - 48 * sixth) * inverseRho * inverseSigma,
                     0};
    return term;
}

// The buffered 14-7 potential (Halgren 1992), with rho = r/sigma and the soft core's eta (Jiao et al. 2008):
//     U = epsilon 1.07^7/(eta + (rho + 0.07)^7) (1.12/(eta + rho^7 + 0.12) - 2)
FUNCTION PairTerm buffered147(real r, real inverseSigma, real epsilon, real eta) {
    real rho = r * inverseSigma, buffered = rho + REAL(0.07);
    real rho3 = rho * rho * rho, rho6 = rho3 * rho3;
    real buffered3 = buffered * buffered * buffered, buffered6 = buffered3 * buffered3;
    real outer = RECIP((SOFTCORE ? eta + buffered6 * buffered : buffered6 * buffered));
    real inner = RECIP((rho6 * rho + (SOFTCORE ? eta + REAL(0.12) : REAL(0.12))));
    real strength = epsilon * REAL(1.60578147647843) * outer, repulsion = REAL(1.12) * inner;
    PairTerm term = {strength * (repulsion - 2),
                     -7 * inverseSigma * strength * ((repulsion - 2) * buffered6 * outer + repulsion * rho6 * inner),
                     -strength * ((repulsion - 2) * outer + repulsion * inner)};
    return term;
}

FUNCTION PairTerm vdwTerm(real r, real inverseSigma, real epsilon, real eta) {
    return LENNARD_JONES ? lennardJones(r, inverseSigma, epsilon) : buffered147(r, inverseSigma, epsilon, eta);
}
