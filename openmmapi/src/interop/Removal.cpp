#include "openmmapi/src/interop/Removal.h"
#include "openmm/OpenMMException.h"
#include "openmmapi/src/interop/privates/OpenMMPrivates.h"
#include <algorithm>
#include <utility>
#include <vector>

using namespace OpenMM;

namespace OpenMMPolar {

namespace {

/** Takes the plugin's forces out of an owning pointer and of the forces inside it. That leaves null pointers. */
void rescue(Force*& slot, ForceLifetime::Forces& retired) {
    for (Force** inner : getInnerForceSlots(*slot))
        rescue(*inner, retired);
    if (ForceLifetime* lifetime = ForceLifetime::of(*slot)) {
        retired.insert(retired.end(), lifetime->retiredForces.begin(), lifetime->retiredForces.end());
        lifetime->adopt(std::unique_ptr<Force>(std::exchange(slot, nullptr)));
    }
}

} // namespace

ForceLifetime::Forces removeForce(System& system, const Force& force) {
    std::vector<Force*>& forces = getForceList(system);
    const auto place = std::find(forces.begin(), forces.end(), &force);
    if (place == forces.end())
        throw OpenMMException("removeForce: the force is not in the System. Give one that System.getForce() returns.");
    ForceLifetime::Forces retired;
    rescue(*place, retired);
    system.removeForce(static_cast<int>(place - forces.begin()));
    return retired;
}

} // namespace OpenMMPolar
