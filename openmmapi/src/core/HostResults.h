#ifndef OPENMMPOLAR_HOSTRESULTS_H_
#define OPENMMPOLAR_HOSTRESULTS_H_

// How the Reference and CPU platforms hand their results to a Context.

#include "openmm/internal/ContextImpl.h"
#include "openmm/reference/ReferencePlatform.h"
#include <string>

namespace OpenMMPolar {

/** The Context's threads, forces and derivatives, which both platforms keep in the same place. */
inline OpenMM::ReferencePlatform::PlatformData& hostDataOf(OpenMM::ContextImpl& context) {
    return *static_cast<OpenMM::ReferencePlatform::PlatformData*>(context.getPlatformData());
}

/** Adds to the Context's derivative of the energy by a global parameter. */
inline void addParameterDerivative(OpenMM::ContextImpl& context, const std::string& name, double derivative) {
    (*hostDataOf(context).energyParameterDerivatives)[name] += derivative;
}

} // namespace OpenMMPolar

#endif
