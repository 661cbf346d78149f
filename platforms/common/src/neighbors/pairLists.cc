// The pair lists and the loops over them.
//
// Each atom has two rows, which hold every pair from both of its ends, so that no kernel needs atomics. The near row
// has the pairs that are scaled, damped or in the preconditioner. The far row has the rest, which need none of that.
// Without a box the far row is not stored: it is every other atom.
#include "electrostatics/terms/pairModel.cc"
#include "neighbors/box.cc"
#include "neighbors/partners.cc"
#include "primitives/laneGroups.cc"

#define LIST_ARGS                                                                                                      \
    int farCapacity, int nearCapacity, GLOBAL int *RESTRICT farLists, GLOBAL int *RESTRICT nearLists,                  \
        GLOBAL int2 *RESTRICT listLengths

// All that a loop over pairs needs. scales has (permanent, direct, polar, mutual) for each class of pair; class 0 is
// unscaled.
#define PAIR_ARGS                                                                                                      \
    ORDER_ARGS, LIST_ARGS, PARTNER_ARGS, GLOBAL const real4 *RESTRICT scales, GLOBAL const real4 *RESTRICT polarities, \
        GLOBAL const real2 *RESTRICT ranges, int numTholeTypes, GLOBAL const real *RESTRICT pairTholes, real beta
#define THOLE_RATE(a, b) tholeRate(a, b, numTholeTypes, pairTholes)

// A pair this close (nm) may give forces that overflow.
#define EXTREME_DISTANCE REAL(0.05)
#define NEAR_RANGE (MUTUAL ? PRECONDITIONER_RANGE : EXTREME_DISTANCE)

// Damping reaches as far as r^2 = f_i^2 f_j^2 max(t_i, t_j), and a site's reach holds (f^2, t); see DampingRange.h.
FUNCTION bool isNear(real r2, real2 rangeA, real2 rangeB) {
    return r2 < fmax(NEAR_RANGE * NEAR_RANGE, rangeA.x * rangeB.x * fmax(rangeA.y, rangeB.y));
}

// These loops need the lane group, the position of its atom, and lengths, its entry in listLengths. In the body, j is
// the other atom and r the vector to it. The near loop also has slot, the pair's place in nearLists, and entry.
// clang-format off
#define BEGIN_NEAR_PAIRS                                                                                               \
    for (int k = lanes.lane; k < lengths.y; k += lanes.size) {                                                           \
        const size_t slot = (size_t)lanes.sorted * nearCapacity + k;                                                      \
        const int entry = nearLists[slot], j = entryIndex(entry);                                                      \
        const real3 r = separation(position, positions[j], box);                                                       \
        const real r2 = squaredLength(r);

#if PERIODIC
// The next index is fetched a turn ahead. The array is padded for that.
#define BEGIN_FAR_PAIRS                                                                                                \
    GLOBAL const int* farRow = farLists + (size_t)lanes.sorted * farCapacity;                                             \
    for (int k = lanes.lane, next = farRow[k]; k < lengths.x; k += lanes.size) {                                         \
        const int j = next;                                                                                            \
        next = farRow[k + lanes.size];                                                                                  \
        const real3 r = separation(position, positions[j], box);                                                       \
        const real r2 = squaredLength(r);
#else
// The pairs that are not far are sent FAR_AWAY, which is quicker than branching around them.
#define BEGIN_FAR_PAIRS                                                                                                \
    const Partners partners = PARTNERS_OF(lanes.sorted);                                                                  \
    const real2 range = ranges[lanes.sorted];                                                                            \
    _Pragma("unroll 2") for (int j = lanes.lane; j < lengths.x; j += lanes.size) {                                       \
        const bool isPartner = isSelfOrPartner(partners, j);                                                           \
        const real3 r = separation(position, positions[j], box);                                                       \
        const real r2 = isPartner | isNear(squaredLength(r), range, ranges[j]) ? FAR_AWAY * FAR_AWAY                  \
                                                                                : squaredLength(r);
#endif

#define END_PAIRS }
// clang-format on
