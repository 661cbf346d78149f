#include "neighbors/Wrapping.h"
#include "openmm/AmoebaMultipoleForce.h"
#include "openmm/ConstantPotentialForce.h"
#include "openmm/CustomGBForce.h"
#include "openmm/CustomNonbondedForce.h"
#include "openmm/GBSAOBCForce.h"
#include "openmm/HippoNonbondedForce.h"
#include "openmm/NonbondedForce.h"
#include "openmm/internal/ContextImpl.h"
#include <set>

using namespace OpenMM;

namespace OpenMMPolar {

namespace {

template <class... Types>
bool isOneOf(const Force& force) {
    return (... || (dynamic_cast<const Types*>(&force) != nullptr));
}

} // namespace

void requestWrapping(ComputeContext& context) {
    const System& system = context.getContextImpl()->getSystem();
    std::set<int> usedGroups;
    for (int i = 0; i < system.getNumForces(); i++) {
        if (isOneOf<NonbondedForce, CustomNonbondedForce, GBSAOBCForce, CustomGBForce, ConstantPotentialForce,
                    AmoebaMultipoleForce, HippoNonbondedForce>(system.getForce(i)))
            return;
        usedGroups.insert(system.getForce(i).getForceGroup());
    }
    int group = 30;
    while (usedGroups.count(group) != 0)
        group--;
    const double distance = 0.1; // nm; only sets the size of OpenMM's bins
    if (group >= 0 && !context.getNonbondedUtilities().getUseCutoff())
        context.getNonbondedUtilities().addInteraction(true, true, false, distance, {}, "", group, false, true);
}

} // namespace OpenMMPolar
