#ifndef OPENMMPOLAR_COMMON_COMMONKERNELS_H_
#define OPENMMPOLAR_COMMON_COMMONKERNELS_H_

#include "openmmapi/src/forces/KernelFactory.h"
#include "runtime/Backend.h"

namespace OpenMMPolar {

/** Creates the kernel of this name, which does all its work on this device. The caller owns it. */
PolarKernel* createCommonKernel(const std::string& name, const OpenMM::Platform& platform,
                                OpenMM::ComputeContext& device, BackendFactory createBackend);

} // namespace OpenMMPolar

#endif
