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

void ForceShares::addToContext(ThreadTeam& team, OpenMM::ContextImpl& context, ForceLimit& limit, const char* forceName,
                               const Structure& structure) {
    const int numParticles = static_cast<int>(totals.size());
    const auto isLarge = [](const Vector& force) { return !isWithin(toVec3(force), MaxForce); };
    const int numLarge = team.sum<int>("collectForces", numParticles, [&](int& count, int particle) {
        Vector total{};
        for (const int share : sharesOfParticle[particle])
            total += shares[share];
        if (isLarge(total)) {
            if (!isWithin(toVec3(total), MaxHostForce))
                failForceOverflow(forceName, structure, particle);
            count++;
        }
        totals[particle] = total;
    });
    if (numLarge > 0)
        limit.report(forceName, structure,
                     static_cast<int>(std::find_if(totals.begin(), totals.end(), isLarge) - totals.begin()));
    std::vector<Vec3>& forces = *hostDataOf(context).forces;
    team.forEach("addForces", numParticles, [&](int particle) { forces[particle] += toVec3(totals[particle]); });
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
