// OpenMM's positions, which it holds in slots of its own order and may have wrapped into the box.
#include "neighbors/box.cc"

// unwrapping holds what undoes the wrapping of each slot.
#define CONTEXT_ARGS                                                                                                   \
    GLOBAL const real4 *RESTRICT posq, GLOBAL const real4 *RESTRICT correction,                                        \
        GLOBAL const mixed4 *RESTRICT unwrapping, GLOBAL const int *RESTRICT particleInSlot, int alwaysUnwraps
#define UNWRAPPED_POSITION(slot) contextPosition(slot, posq, correction, unwrapping, true)
// The position that the forces see.
#define CONTEXT_POSITION(slot) contextPosition(slot, posq, correction, unwrapping, alwaysUnwraps)

FUNCTION mixed4 contextPosition(int slot, GLOBAL const real4* RESTRICT posq, GLOBAL const real4* RESTRICT correction,
                                GLOBAL const mixed4* RESTRICT unwrapping, bool unwraps) {
    const real4 p = posq[slot];
    mixed4 result = make_mixed4(p.x, p.y, p.z, 0);
#ifdef USE_MIXED_PRECISION
    const real4 c = correction[slot];
    result = make_mixed4(result.x + c.x, result.y + c.y, result.z + c.z, 0);
#endif
    if (unwraps) {
        const mixed4 u = unwrapping[slot];
        result = make_mixed4(result.x + u.x, result.y + u.y, result.z + u.z, 0);
    }
    return result;
}

// The last bits of encodePosition() depend on how a compiler fuses its products, so the test for a changed position
// compares what goes into it.
FUNCTION bool isSamePosition(mixed4 a, mixed4 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
