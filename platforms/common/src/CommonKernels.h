#ifndef OPENMMPOLAR_COMMONKERNELS_H_
#define OPENMMPOLAR_COMMONKERNELS_H_

#include "runtime/Backend.h"

namespace OpenMMPolar {

/** Finds the first of a Context's devices, which does all the plugin's work. */
using DeviceFinder = OpenMM::ComputeContext& (*)(OpenMM::ContextImpl&);

/** Gives the platform of this name the kernels of both forces, if OpenMM has that platform. */
void registerCommonKernels(const std::string& platformName, DeviceFinder findDevice, BackendFactory createBackend);

} // namespace OpenMMPolar

#endif
