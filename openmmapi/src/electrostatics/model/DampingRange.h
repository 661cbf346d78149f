#ifndef OPENMMPOLAR_DAMPINGRANGE_H_
#define OPENMMPOLAR_DAMPINGRANGE_H_

#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include <array>
#include <vector>

namespace OpenMMPolar {

/** 1/f^3 for the site's damping factor f, or 0 if it is undamped. A product of two is within the range of a float. */
double inverseDampingCube(const MultipoleSite& site);

/**
 * For each site, (f^2, t) with t = (x/a)^(2/3), for the value x of Thole's exponent from which damping changes nothing
 * at the working precision. A pair is damped while r^2 < f_i^2 f_j^2 max(t_i, t_j). Both numbers are raised where
 * that is needed for this to hold for every pair with a polarization catastrophe too.
 */
std::vector<std::array<double, 2>> computeDampingRanges(const MultipoleModel& model, bool doublePrecision);

} // namespace OpenMMPolar

#endif
