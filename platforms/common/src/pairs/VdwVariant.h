#ifndef OPENMMPOLAR_COMMON_VDWVARIANT_H_
#define OPENMMPOLAR_COMMON_VDWVARIANT_H_

#include "openmmapi/src/vdw/VdwModel.h"
#include "runtime/KernelVariant.h"
#include <algorithm>

namespace OpenMMPolar {

/** What vdw.cc is compiled for. */
inline Defines vdwDefines(const VdwModel& model) {
    const auto isScaled = [](const VdwSite& site) { return site.scale != 1.0; };
    const BufferingConstants& b = model.buffering;
    const std::string buffering = realLiteral(b.delta) + ", " + realLiteral(b.gamma) + ", " +
                                  realLiteral(b.numerator()) + ", " + realLiteral(1 + b.gamma);
    return {{"SWITCHING", flag(model.boundary.hasSwitch())},
            {"LENNARD_JONES", flag(model.potential == BufferedVdwForce::LennardJones)},
            {"BUFFERING", buffering},
            {"SCALED_PAIRS", flag(!model.scaledPairs.empty())},
            {"SOFTCORE", flag(model.alchemicalMethod != BufferedVdwForce::None)},
            {"ANNIHILATE", flag(model.alchemicalMethod == BufferedVdwForce::Annihilate)},
            {"DERIVATIVES", flag(model.wantsLambdaDerivative)},
            {"SCALED", flag(std::any_of(model.sites.begin(), model.sites.end(), isScaled))}};
}

} // namespace OpenMMPolar

#endif
