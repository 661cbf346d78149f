// The damped, unscreened dipole tensor of a near pair, G_2 r r^T - G_1 I, as the preconditioner keeps it: the vector
// sqrt(G_2) r and G_1, each as the upper half of a float. Eight bits are plenty for an approximate inverse.
#include "radial.cc"

FUNCTION unsigned int upperHalf(real value) {
    return ((unsigned int)FLOAT_BITS((float)value) + 0x8000u) & 0xffff0000u;
}

FUNCTION int2 packCoupling(real3 r, Radial radial) {
    const real3 v = r * SQRT(fmax(radial.g[2], REAL(0)));
    return make_int2(upperHalf(v.x) | upperHalf(v.y) >> 16, upperHalf(v.z) | upperHalf(radial.g[1]) >> 16);
}

FUNCTION real4 unpackCoupling(int2 packed) {
    const unsigned int low = packed.x, high = packed.y;
    return make_real4(BITS_TO_FLOAT(low & 0xffff0000u), BITS_TO_FLOAT(low << 16), BITS_TO_FLOAT(high & 0xffff0000u),
                      BITS_TO_FLOAT(high << 16));
}

FUNCTION real3 addCoupledField(real3 sum, real4 coupling, real3 dipole) {
    return sum + xyz(coupling) * dot(xyz(coupling), dipole) - dipole * coupling.w;
}
