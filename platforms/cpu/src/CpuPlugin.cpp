#include "InstructionSets.h"
#include "openmm/OpenMMException.h"
#include "openmmapi/src/forces/KernelFactory.h"
#include <cstdlib>

namespace OpenMMPolar::Cpu {

namespace {

/** The instruction sets that this processor can run, the fastest first. */
std::vector<std::pair<std::string, KernelCreator>> usableInstructionSets() {
    std::vector<std::pair<std::string, KernelCreator>> sets;
#ifdef POLAR_HAS_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("popcnt"))
        sets.emplace_back("avx2", Avx2::createKernel);
#endif
    sets.emplace_back("baseline", Baseline::createKernel);
    return sets;
}

KernelCreator chooseInstructionSet() {
    const char* variable = std::getenv("OPENMM_POLAR_SIMD");
    const std::string wanted = variable == nullptr ? "" : variable;
    std::string choices;
    for (const auto& [name, creator] : usableInstructionSets()) {
        if (wanted.empty() || wanted == name)
            return creator;
        choices += (choices.empty() ? "" : " or ") + name;
    }
    throw OpenMM::OpenMMException("OPENMM_POLAR_SIMD is '" + wanted + "', but this processor offers " + choices +
                                  ". Set one of those, or unset the variable.");
}

} // namespace

} // namespace OpenMMPolar::Cpu

extern "C" void registerPlatforms() {}

extern "C" void registerKernelFactories() {
    using namespace OpenMMPolar;
    registerKernels("CPU", [](const std::string& name, const OpenMM::Platform& platform, OpenMM::ContextImpl& context) {
        return Cpu::chooseInstructionSet()(name, platform, context);
    });
}
