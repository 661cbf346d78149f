#include "electrostatics/PairLoops.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

#define PAIR_MODEL_ROW(name)                                                                                           \
    namespace PairModels::name {                                                                                       \
    std::unique_ptr<PairLoops> createLoops(const PairSources& sources);                                                \
    }
POLAR_PAIR_MODELS
#undef PAIR_MODEL_ROW

std::unique_ptr<PairLoops> PairLoops::create(const std::string& pairModel, const PairSources& sources) {
#define PAIR_MODEL_ROW(name)                                                                                           \
    if (pairModel == #name)                                                                                            \
        return PairModels::name::createLoops(sources);
    POLAR_PAIR_MODELS
    throw OpenMM::OpenMMException("openmm-polar has no pair model '" + pairModel + "'.");
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
