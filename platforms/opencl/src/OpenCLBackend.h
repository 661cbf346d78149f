#ifndef OPENMMPOLAR_OPENCLBACKEND_H_
#define OPENMMPOLAR_OPENCLBACKEND_H_

#include "runtime/Backend.h"

namespace OpenMMPolar {

/** The back end for an OpenCLContext. */
std::unique_ptr<Backend> createOpenCLBackend(OpenMM::ComputeContext& context);
/** The first OpenCLContext of a Context on the OpenCL platform. */
OpenMM::ComputeContext& firstOpenCLContext(OpenMM::ContextImpl& context);

} // namespace OpenMMPolar

#endif
