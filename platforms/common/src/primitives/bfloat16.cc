// bfloat16: the upper half of a float, with eight significant bits. Any direction is valid for the solver, so that is
// plenty for its directions and for the preconditioner that finds them. Loops over pairs then gather half the bytes.
#include "primitives/multipoles.cc"

FUNCTION unsigned int roundToBfloat16(real value) {
    return ((unsigned int)FLOAT_BITS((float)value) + 0x8000u) & 0xffff0000u;
}

FUNCTION int2 packBfloat16(real4 v) {
    return make_int2(roundToBfloat16(v.x) | roundToBfloat16(v.y) >> 16,
                     roundToBfloat16(v.z) | roundToBfloat16(v.w) >> 16);
}

FUNCTION real4 unpackBfloat16(int2 packed) {
    const unsigned int low = packed.x, high = packed.y;
    return make_real4(BITS_TO_FLOAT(low & 0xffff0000u), BITS_TO_FLOAT(low << 16), BITS_TO_FLOAT(high & 0xffff0000u),
                      BITS_TO_FLOAT(high << 16));
}

// Packed vectors lie with the sets of an atom side by side.
#define PACKED_INDEX(i, set) ((i)*NUM_SETS + (set))

FUNCTION Vectors loadPacked(GLOBAL const int2* RESTRICT array, int i) {
#if NUM_SETS == 2
    const int4 both = ((GLOBAL const int4*)array)[i];
    const Vectors v = {
        {xyz(unpackBfloat16(make_int2(both.x, both.y))), xyz(unpackBfloat16(make_int2(both.z, both.w)))}};
#else
    const Vectors v = {{xyz(unpackBfloat16(array[i]))}};
#endif
    return v;
}

// The dipoles whose field a pass after the first computes: a direction, or an order of perturbation theory.
#if PACKED_SOURCES
typedef int2 DipoleSource;
#define LOAD_SOURCES(sources, i) loadPacked(sources, i)
#else
typedef real4 DipoleSource;
#define LOAD_SOURCES(sources, i) loadVectors(sources, i, numAtoms)
#endif
#define SOURCES_ARG GLOBAL const DipoleSource* RESTRICT sources

// The preconditioner keeps a pair's damped, unscreened tensor G_2 r r^T - G_1 I as the vector sqrt(G_2) r and G_1.
FUNCTION int2 packCoupling(real3 r, real g1, real g2) {
    return packBfloat16(withW(r * SQRT(fmax(g2, REAL(0))), g1));
}

FUNCTION real3 addCoupledField(real3 sum, real4 coupling, real3 dipole) {
    return sum + xyz(coupling) * dot(xyz(coupling), dipole) - dipole * coupling.w;
}
