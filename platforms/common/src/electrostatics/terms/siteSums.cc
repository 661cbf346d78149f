// Combining a lane group's shares of a SiteSum. WANT_ENERGY and WANT_FORCES say which parts anyone will read.
#include "primitives/laneGroups.cc"
#include "primitives/multipoles.cc"

// Whether the sums for the forces also give the field that each set of dipoles feels.
#define GIVES_FIELDS (MUTUAL && !GIVEN_DIPOLES)

#ifdef CHARGE_FLUX
#define WANT_POTENTIAL 1
#else
#define WANT_POTENTIAL (WANT_ENERGY || DERIVATIVES)
#endif

FUNCTION SiteSum laneSiteSum(LaneGroup lanes, SiteSum sum) {
    sum.potential.value = WANT_POTENTIAL ? laneSum(lanes.size, sum.potential.value) : 0;
    sum.potential.gradient = laneSum3(lanes.size, sum.potential.gradient);
    sum.potential.hessian = QUADRUPOLES ? laneSumTensor(lanes.size, sum.potential.hessian) : zeroTensor();
    sum.force = WANT_FORCES ? laneSum3(lanes.size, sum.force) : zero3();
    sum.energy = WANT_ENERGY ? laneSum(lanes.size, sum.energy) : 0;
    return sum;
}
