#ifndef OPENMMPOLAR_TESTS_GPUSTAGES_H_
#define OPENMMPOLAR_TESTS_GPUSTAGES_H_

#include "Stages.h"
#include "runtime/Backend.h"

namespace StageTests {

struct GpuPlatform {
    std::string name, precision;
    OpenMM::ComputeContext& (*firstContext)(OpenMM::ContextImpl&);
    OpenMMPolar::BackendFactory createBackend;
};

/** The caller owns the result. Throws if the platform has no device. */
Stages* createGpuStages(const GpuPlatform& platform);

} // namespace StageTests

#endif
