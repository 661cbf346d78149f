#ifndef OPENMMPOLAR_DISPERSIONCORRECTION_H_
#define OPENMMPOLAR_DISPERSIONCORRECTION_H_

#include "openmmapi/src/vdw/VdwModel.h"

namespace OpenMMPolar {

/**
 * The energy that the taper S and the cutoff remove from a uniform fluid, times the volume, in kJ/mol nm^3:
 * 2 pi sum over types a and b of N_a N_b integral of r^2 U_ab(r) (1 - S(r)) dr.
 *
 * As in AmoebaVdwForce, the integral is a midpoint sum that ends at 20 nm, and it ignores lambda, scale factors and
 * exclusions.
 */
double computeDispersionCoefficient(const VdwModel& model);

} // namespace OpenMMPolar

#endif
