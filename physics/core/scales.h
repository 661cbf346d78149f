// The scale factors of a pair, which its covalent relations decide (Ren and Ponder 2003).

typedef struct {
    real permanent; // scales the energy of the permanent moments
    real direct;    // scales the fixed field that induces the d dipoles
    real polar;     // scales the fixed field that induces the p dipoles
    real mutual;    // scales the coupling T of the two induced dipoles
} Scales;

FUNCTION Scales unscaled() {
    Scales scales = {1, 1, 1, 1};
    return scales;
}

// The scale of the fixed field that induces this set of dipoles.
FUNCTION real fieldScale(Scales scales, int set) {
    return set == 0 ? scales.direct : scales.polar;
}
