// What a pair function and the kernel that places its sites can use; see pairSum.cc.
#include "neighbors/partners.cc"
#include "neighbors/verletList.cc"
#include "primitives/failures.cc"
#include "primitives/laneGroups.cc"
#include "primitives/totalIndices.h"

#include "physics/core/pairPotential.h"

#define PLACE_ARGS                                                                                                     \
    ORDER_ARGS, GLOBAL const int *RESTRICT contextSlots, GLOBAL Position *RESTRICT sites, RECORD_ARGS, STATUS_ARG,     \
        VERLET_ARGS, real longestShift
// Every thread of a kernel with PLACE_ARGS does this once, for the sorted atom i = min(GLOBAL_ID, numAtoms - 1).
#define PLACE_SITE(i, shift)                                                                                           \
    placeSite(i, shift, numAtoms, box, positions, sortedIndex, contextSlots, sites, loaded, evaluatedAt, status,       \
              VERLET_VALUES, longestShift)

// Puts a site at this distance (nm) from its atom, whose place in the order it keeps. The Verlet list allows for
// distances up to longestShift.
FUNCTION void placeSite(int i, real3 shift, PLACE_ARGS) {
    const real distance = warpMax(SQRT(dot(shift, shift)));
    if (GLOBAL_ID >= numAtoms)
        return;
    if (LOCAL_ID % WARP_SIZE == 0) // Positive floats are ordered like their bits.
        ATOMIC_MAX(&status->siteShiftBits, FLOAT_BITS((float)distance));
    if (PERIODIC && (distance > longestShift || VERLET_LIST_OVERFLOWED))
        reportSearchOverflow(status);
    const Position position = positions[i];
    if (contextSlots[particleOf(position)] < 0)
        reportFailure(status, SetupPass, BadPosition, particleOf(position));
    sites[i] = displaced(position, shift, box);
    RECORD_POSITION(i);
}
