#include "openmmapi/src/interop/IdleValues.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmpolar/BufferedVdwForce.h"
#include "openmmpolar/PolarizableMultipoleForce.h"
#include <algorithm>
#include <tuple>

namespace OpenMMPolar {

namespace {

/** The index of the first entry that is new or changed, or -1. */
template <class List, class Key>
int findChange(const List& list, const List& accepted, const Key& key) {
    const auto change = std::mismatch(list.begin(), list.end(), accepted.begin(), accepted.end(),
                                      [&](const auto& a, const auto& b) { return key(a) == key(b); });
    return change.first == list.end() ? -1 : static_cast<int>(change.first - list.begin());
}

} // namespace

void IdleValues::accept(BufferedVdwForce& force) {
    force.acceptedParticles.clear();
    force.acceptedTypes = force.types;
    force.acceptedTypePairs = force.typePairs;
}

void IdleValues::accept(PolarizableMultipoleForce& force) {
    force.acceptedAlpha = force.ewaldAlpha;
    force.acceptedGrid = force.grid;
}

void IdleValues::refuse(const BufferedVdwForce& force) {
    constexpr const char* NoTypes = "has no effect, because the particles have their own sigma and epsilon. Set those "
                                    "with setParticleParameters(), or add the particles with types.";
    if (!force.acceptedParticles.empty()) {
        const int index = force.acceptedParticles.begin()->first;
        const BufferedVdwForce::Particle& particle = force.particles[index];
        const Validator validator(VdwForceName, "particle", index);
        if (!force.useTypes)
            validator.fail("the type index ", particle.type, " ", NoTypes);
        validator.requireIndex("type index", particle.type, force.types.size());
        validator.fail("the sigma ", particle.sigma, " and epsilon ", particle.epsilon,
                       " have no effect, because the particle takes both from type ", particle.type,
                       ". Change that type with setParticleTypeParameters(), or give the particle a new one from "
                       "addParticleType(). Pass setParticleParameters() the sigma and epsilon that the getter gave.");
    }
    if (force.useTypes || force.particles.empty())
        return;
    const int type = findChange(force.types, force.acceptedTypes,
                                [](const auto& entry) { return std::tie(entry.sigma, entry.epsilon); });
    if (type >= 0)
        Validator(VdwForceName, "type", type).fail("the change ", NoTypes);
    const int pair = findChange(force.typePairs, force.acceptedTypePairs, [](const auto& entry) {
        return std::tie(entry.type1, entry.type2, entry.sigma, entry.epsilon);
    });
    if (pair >= 0)
        Validator(VdwForceName, "type pair", pair).fail("the pair ", NoTypes);
}

void IdleValues::refuse(const PolarizableMultipoleForce& force) {
    if (force.nonbondedMethod != PolarizableMultipoleForce::PME)
        return;
    constexpr const char* Remedy = ". Give both to setPMEParameters(), or set both to 0 and choose the accuracy with "
                                   "setEwaldErrorTolerance().";
    const Validator validator(MultipoleForceName);
    const auto& grid = force.grid;
    if (force.ewaldAlpha > 0.0 && grid[0] == 0 && force.ewaldAlpha != force.acceptedAlpha)
        validator.fail("the Ewald parameter alpha of ", force.ewaldAlpha, " has no effect without a PME grid", Remedy);
    if (force.ewaldAlpha == 0.0 && grid[0] > 0 && grid != force.acceptedGrid)
        validator.fail("the PME grid of ", grid[0], " x ", grid[1], " x ", grid[2],
                       " has no effect without an Ewald parameter alpha", Remedy);
}

} // namespace OpenMMPolar
