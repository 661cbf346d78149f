#include "CudaBackend.h"
#include "GpuStages.h"

StageTests::Stages* createStages(const char* precision) {
    return StageTests::createGpuStages(
        {"CUDA", precision, OpenMMPolar::firstCudaContext, OpenMMPolar::createCudaBackend});
}
