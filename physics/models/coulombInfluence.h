// The influence function of Ewald summation for 1/r (Essmann et al. 1995). m2 is the square of the wave vector, in
// 1/nm^2. The mesh divides by the volume and by the moduli of its splines.

// exp(-pi^2 m^2/beta^2)/(pi m^2). The wave m = 0 is left out.
FUNCTION real influence(real m2, real beta) {
    real width = REAL_PI / beta;
    return SELECT(m2 > 0, EXP(-width * width * m2) / (REAL_PI * m2), REAL(0));
}

// -d ln(influence)/d(m^2), which the virial needs.
FUNCTION real influenceDecay(real m2, real beta) {
    real width = REAL_PI / beta;
    return SELECT(m2 > 0, width * width + 1 / m2, REAL(0));
}
