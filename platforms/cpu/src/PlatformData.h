#ifndef OPENMMPOLAR_CPU_PLATFORMDATA_H_
#define OPENMMPOLAR_CPU_PLATFORMDATA_H_

#include "openmm/internal/ContextImpl.h"
#include "openmm/reference/ReferencePlatform.h"

namespace OpenMMPolar::Cpu {

/** The CPU platform keeps its threads, forces and derivatives where Reference does. */
inline OpenMM::ReferencePlatform::PlatformData& dataOf(OpenMM::ContextImpl& context) {
    return *static_cast<OpenMM::ReferencePlatform::PlatformData*>(context.getPlatformData());
}

} // namespace OpenMMPolar::Cpu

#endif
