#include "evaluation/ForceShares.h"
#include "openmmapi/src/core/HostResults.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

ForceShares::ForceShares(int numParticles, const std::vector<int>& receivers)
    : shares(receivers.size()), totals(numParticles) {
    sharesOfParticle.fill(numParticles, [&](const auto& add) {
        for (size_t share = 0; share < receivers.size(); share++)
            if (receivers[share] >= 0)
                add(receivers[share], static_cast<int>(share));
    });
}

void ForceShares::addToContext(ThreadTeam& team, OpenMM::ContextImpl& context, const char* forceName,
                               const Structure& structure) {
    const double limit = hostForceLimit();
    const int numParticles = static_cast<int>(totals.size());
    team.forEach("collectForces", numParticles, [&](int particle) {
        Vector total{};
        for (const int share : sharesOfParticle[particle])
            total += shares[share];
        if (!isWithin(toVec3(total), limit))
            failForceOverflow(forceName, structure, particle);
        totals[particle] = total;
    });
    std::vector<Vec3>& forces = *hostDataOf(context).forces;
    team.forEach("addForces", numParticles, [&](int particle) { forces[particle] += toVec3(totals[particle]); });
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
