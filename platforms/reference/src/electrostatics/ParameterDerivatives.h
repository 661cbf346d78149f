#ifndef OPENMMPOLAR_REFERENCE_PARAMETERDERIVATIVES_H_
#define OPENMMPOLAR_REFERENCE_PARAMETERDERIVATIVES_H_

#include "electrostatics/Electrostatics.h"
#include "openmmapi/src/electrostatics/model/MultipoleControls.h"
#include "solver/DipoleSolver.h"

namespace OpenMMPolar::Reference {

/**
 * The derivative of the energy along each of the slopes, in kJ/mol. Nothing is divided by a factor, so it is exact
 * where one is zero. unscaled is the model before the controls made that of electrostatics from it.
 */
std::vector<double> computeParameterDerivatives(const MultipoleModel& unscaled, const std::vector<Slopes>& slopes,
                                                const Electrostatics& electrostatics, const Solution& solution);

} // namespace OpenMMPolar::Reference

#endif
