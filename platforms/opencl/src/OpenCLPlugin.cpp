// The entry points through which OpenMM loads the OpenCL kernels.
#include "CommonKernels.h"
#include "OpenCLBackend.h"

extern "C" void registerPlatforms() {}

extern "C" void registerKernelFactories() {
    using namespace OpenMMPolar;
    registerCommonKernels("OpenCL", firstOpenCLContext, createOpenCLBackend);
}
