// Joins the loops over the pair lists to the pair model. Far pairs are plain multipoles, and need no model.
#include "electrostatics/sites/mergedSites.cc"
#include "electrostatics/terms/laneFields.cc"
#include "neighbors/pairLists.cc"
#include "primitives/failures.cc"
#include "primitives/multipoles.cc"

#include "physics/core/radial.h"

#include "physics/core/pairTerms.h"
#include "physics/core/screening.h"

#include "physics/core/pairEnergy.h"

#define PAIR_TABLE GLOBAL const real* RESTRICT
#define HAS_TABLE(table) USES_PAIR_TABLE
#define HAS_OPTION(table, bit) ((PAIR_OPTIONS & (bit)) != 0)
#define LOOK_UP(table, index) (table)[(int)(index)]
#define LOOK_UP_ROW(table, index)                                                                                      \
    make_real4(LOOK_UP(table, index), LOOK_UP(table, index + 1), LOOK_UP(table, index + 2), LOOK_UP(table, index + 3))
#include PAIR_MODEL_HEADER

// pairRecords and pairTable are the model's. beta is Ewald's parameter, in 1/nm.
#define LOOP_ARGS PAIR_ARGS, GLOBAL const real4 *RESTRICT pairRecords, GLOBAL const real *RESTRICT pairTable, real beta

FUNCTION Radial farRadial(real r2, real beta) {
    return EWALD ? erfcRadial(r2, RSQRT(r2), beta) : coulombRadial(RSQRT(r2));
}

typedef struct {
    Screening screening;
    Damping damping;
} NearPair;

FUNCTION NearPair nearPair(real r2, real beta, real4 target, real4 source, PAIR_TABLE table) {
    // Coincident sites keep only what they do to each other through the mesh.
    const real inverseR = r2 < MIN_SEPARATION * MIN_SEPARATION ? 0 : RSQRT(r2);
    NearPair pair;
    pair.screening = EWALD ? splitScreening(r2, inverseR, beta) : noScreening(inverseR);
    pair.damping = dampPair(r2, inverseR, pair.screening, target, source, table, NUM_RADIAL);
    return pair;
}

// The same more cheaply, for an unscaled pair. It is wrong for coincident sites.
FUNCTION NearPair unscaledNearPair(real r2, real beta, real4 target, real4 source, PAIR_TABLE table) {
    const real inverseR = RSQRT(fmax(r2, MIN_SEPARATION * MIN_SEPARATION));
    NearPair pair;
    pair.screening = EWALD ? mergedScreening(r2, inverseR, beta) : noScreening(inverseR);
    pair.screening.isSplit = false;
    pair.damping = dampPair(r2, inverseR, pair.screening, target, source, table, NUM_RADIAL);
    return pair;
}
