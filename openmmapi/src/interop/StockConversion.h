#ifndef OPENMMPOLAR_STOCKCONVERSION_H_
#define OPENMMPOLAR_STOCKCONVERSION_H_

#include "openmm/AmoebaMultipoleForce.h"
#include "openmm/AmoebaVdwForce.h"
#include "openmmpolar/BufferedVdwForce.h"
#include "openmmpolar/PolarizableMultipoleForce.h"
#include <memory>

namespace OpenMMPolar {

/** The plugin's force with every parameter and setting, the force group and the name of OpenMM's. */
std::unique_ptr<PolarizableMultipoleForce> convert(const OpenMM::AmoebaMultipoleForce& stock);
std::unique_ptr<BufferedVdwForce> convert(const OpenMM::AmoebaVdwForce& stock);

} // namespace OpenMMPolar

#endif
