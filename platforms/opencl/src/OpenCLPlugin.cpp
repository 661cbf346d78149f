// The entry points through which OpenMM loads the OpenCL kernels.
#include "CommonKernels.h"
#include "OpenCLBackend.h"

extern "C" void registerPlatforms() {}

extern "C" void registerKernelFactories() {
    using namespace OpenMMPolar;
    registerKernels("OpenCL",
                    [](const std::string& name, const OpenMM::Platform& platform, OpenMM::ContextImpl& context) {
                        return createCommonKernel(name, platform, firstOpenCLContext(context), createOpenCLBackend);
                    });
}
