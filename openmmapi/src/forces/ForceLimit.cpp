#include "openmmapi/src/forces/ForceLimit.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmpolar/EnergyOnly.h"
#include "openmmpolar/Minimization.h"
#include <utility>

namespace OpenMMPolar {

namespace {

/// In nm/ps. MaxForce gives a carbon atom more than this within 0.1 fs, and nothing else moves an atom as fast.
constexpr double ExplosiveSpeed = 1e4;
/// In nm. An atom that has come this close to one of its images has only been wrapped into the box.
constexpr double LongestStep = 0.05;
/// In kJ/mol/nm. This is far above the forces of a sound structure, and a small part of MaxForce.
constexpr double NoticeableForce = 1e6;

thread_local int openScopes = 0;

bool hasExploded(const Structure& before, int particle, OpenMM::ContextImpl& context, double elapsed) {
    Structure motion(context, true);
    motion.positions = {before.positions[particle], motion.positions[particle]};
    return !(length(motion.positions[1] - motion.positions[0]) < ExplosiveSpeed * elapsed) &&
           !(length(getDisplacement(motion, 0, 1)) < LongestStep);
}

} // namespace

EnergyOnlyScope::EnergyOnlyScope() {
    openScopes++;
}

EnergyOnlyScope::~EnergyOnlyScope() {
    openScopes--;
}

bool EnergyOnlyScope::isActive() {
    return openScopes > 0;
}

void ForceLimit::begin(OpenMM::ContextImpl& context, Use newUse) {
    const std::optional<Overflow> last = std::exchange(passed, std::nullopt);
    const double elapsed = context.getTime() - std::exchange(time, context.getTime());
    use = newUse;
    if (last && elapsed > 0.0 && hasExploded(last->structure, last->particle, context, elapsed))
        failForceOverflow(last->forceName, last->structure, last->particle);
}

void ForceLimit::report(const char* forceName, const Structure& structure, int particle) {
    if (use == Unused || MinimizationScope::isActive())
        return;
    if (use == Used)
        failForceOverflow(forceName, structure, particle);
    passed = {forceName, structure, particle};
}

void ForceLimit::checkEffect(OpenMM::ContextImpl& outermost) const {
    if (!passed)
        return;
    std::vector<OpenMM::Vec3> forces;
    outermost.getForces(forces);
    if (!isWithin(forces[passed->particle], NoticeableForce))
        failForceOverflow(passed->forceName, passed->structure, passed->particle);
}

} // namespace OpenMMPolar
