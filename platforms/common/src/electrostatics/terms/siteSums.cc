// Combining a team's shares of a SiteSum. WANT_ENERGY and WANT_FORCES say which parts anyone will read.
#include "primitives/laneGroups.cc"
#include "primitives/multipoles.cc"

FUNCTION SiteSum teamSiteSum(Team team, SiteSum sum) {
    sum.potential.value = WANT_ENERGY || DERIVATIVES ? teamSum(team.size, sum.potential.value) : 0;
    sum.potential.gradient = teamSum3(team.size, sum.potential.gradient);
    sum.potential.hessian = QUADRUPOLES ? teamSumTensor(team.size, sum.potential.hessian) : zeroTensor();
    sum.force = WANT_FORCES ? teamSum3(team.size, sum.force) : zero3();
    return sum;
}
