// The sets of induced dipoles.

// Set 0 holds the d dipoles and set 1 the p dipoles. Where the two are equal, there is only one.
#define FOR_EACH_SET(set)                                                                                              \
    UNROLL                                                                                                             \
    for (int set = 0; set < NUM_SETS; set++)
#define OTHER_SET(set) (NUM_SETS - 1 - (set))
#define SET_WEIGHT (REAL(1) / NUM_SETS)

// A dipole or a field for each set.
typedef struct {
    real3 of[NUM_SETS];
} Vectors;

FUNCTION Vectors zeroVectors() {
    Vectors v;
    FOR_EACH_SET (set)
        v.of[set] = zero3();
    return v;
}

FUNCTION real3 meanOfSets(Vectors v) {
    return NUM_SETS == 1 ? v.of[0] : (v.of[0] + v.of[NUM_SETS - 1]) * REAL(0.5);
}
