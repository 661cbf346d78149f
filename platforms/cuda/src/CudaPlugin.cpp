// The entry points through which OpenMM loads the CUDA kernels.
#include "CommonKernels.h"
#include "CudaBackend.h"

extern "C" void registerPlatforms() {}

extern "C" void registerKernelFactories() {
    using namespace OpenMMPolar;
    registerCommonKernels("CUDA", firstCudaContext, createCudaBackend);
}
