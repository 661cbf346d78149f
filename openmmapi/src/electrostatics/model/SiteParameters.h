#ifndef OPENMMPOLAR_SITEPARAMETERS_H_
#define OPENMMPOLAR_SITEPARAMETERS_H_

#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include <vector>

namespace OpenMMPolar {

/** Checks each particle's parameters, and turns them into MultipoleModel::sites, without groups or Thole types. */
std::vector<MultipoleSite> readSites(const PolarizableMultipoleForce& force);

} // namespace OpenMMPolar

#endif
