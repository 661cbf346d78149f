// Numbers kept as the upper half of a float. The solver may go in any direction it likes, so eight bits are plenty for
// the directions and for the preconditioner that finds them. Loops over pairs then gather half as many bytes.
#include "primitives/multipoles.cc"

FUNCTION unsigned int upperHalf(real value) {
    return ((unsigned int)FLOAT_BITS((float)value) + 0x8000u) & 0xffff0000u;
}

FUNCTION int2 roundFour(real4 v) {
    return make_int2(upperHalf(v.x) | upperHalf(v.y) >> 16, upperHalf(v.z) | upperHalf(v.w) >> 16);
}

FUNCTION real4 expandFour(int2 rounded) {
    const unsigned int low = rounded.x, high = rounded.y;
    return make_real4(BITS_TO_FLOAT(low & 0xffff0000u), BITS_TO_FLOAT(low << 16), BITS_TO_FLOAT(high & 0xffff0000u),
                      BITS_TO_FLOAT(high << 16));
}

// Rounded vectors lie with the sets of an atom side by side.
#define ROUNDED_INDEX(i, set) ((i)*NUM_SETS + (set))

FUNCTION Vectors loadRounded(GLOBAL const int2* RESTRICT array, int i) {
#if NUM_SETS == 2
    const int4 both = ((GLOBAL const int4*)array)[i];
    const Vectors v = {{xyz(expandFour(make_int2(both.x, both.y))), xyz(expandFour(make_int2(both.z, both.w)))}};
#else
    const Vectors v = {{xyz(expandFour(array[i]))}};
#endif
    return v;
}

// The dipoles whose field a pass after the first computes: a direction, or an order of perturbation theory.
FUNCTION Vectors loadSources(GLOBAL const real4* RESTRICT sources, int i, int numAtoms) {
    return MUTUAL ? loadRounded((GLOBAL const int2*)sources, i) : loadVectors(sources, i, numAtoms);
}

// The preconditioner keeps a pair's damped, unscreened tensor G_2 r r^T - G_1 I as the vector sqrt(G_2) r and G_1.
FUNCTION int2 roundCoupling(real3 r, real g1, real g2) {
    return roundFour(withW(r * SQRT(fmax(g2, REAL(0))), g1));
}

FUNCTION real3 addCoupledField(real3 sum, real4 coupling, real3 dipole) {
    return sum + xyz(coupling) * dot(xyz(coupling), dipole) - dipole * coupling.w;
}
