#include "GpuStages.h"
#include "OpenCLBackend.h"

StageTests::Stages* createStages(const char* precision) {
    return StageTests::createGpuStages(
        {"OpenCL", precision, OpenMMPolar::firstOpenCLContext, OpenMMPolar::createOpenCLBackend});
}
