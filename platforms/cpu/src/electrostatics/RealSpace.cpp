#include "electrostatics/RealSpace.h"
#include "openmmapi/src/electrostatics/model/DampingRange.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

RealSpace::RealSpace(const MultipoleSites& sites)
    : sites(sites), rows(sites), dipolesAndCharges(sites.size() + 1), quadrupoles(dipolesAndCharges),
      polarities(quadrupoles), induced{quadrupoles, quadrupoles} {
    for (const MultipoleSite& site : sites.model.sites)
        inverseCubes.push_back(static_cast<float>(inverseDampingCube(site)));
}

void RealSpace::prepare() {
    sites.team.forEach("packPolarities", sites.size(), [&](int sorted) {
        polarities[sorted] =
            toQuad({0.0, inverseCubes[sites.order.particleOf(sorted)], sites.parametersOf(sorted).thole},
                   sites.polarizabilities[sorted]);
    });
    rows.build();
}

void RealSpace::pack(const Moments* moments, const Sets& dipoles, size_t numSets) {
    sites.team.forEach("packSources", sites.size(), [&](int sorted) {
        induced[0][sorted] = toQuad(dipoles.front()[sorted]);
        if (numSets == 2)
            induced[1][sorted] = toQuad(dipoles.back()[sorted]);
        if (moments == nullptr)
            return;
        const auto& [charge, dipole, q] = (*moments)[sorted];
        dipolesAndCharges[sorted] = toQuad(dipole, charge);
        quadrupoles[sorted] = toQuad({q.xx, q.xy, q.xz}, q.yy);
        polarities[sorted].x = static_cast<float>(q.yz);
    });
}

size_t RealSpace::bytes() const {
    return rows.bytes() + totalBytes(inverseCubes, dipolesAndCharges, quadrupoles, polarities, induced[0], induced[1]);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
