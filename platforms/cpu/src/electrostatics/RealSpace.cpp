#include "electrostatics/RealSpace.h"
#include "openmmapi/src/electrostatics/model/DampingRange.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

RealSpace::RealSpace(const Sites& sites)
    : sites(sites), rows(sites), dipolesAndCharges(sites.size() + 1), quadrupoles(dipolesAndCharges),
      polarities(quadrupoles), induced{quadrupoles, quadrupoles} {
    for (const MultipoleSite& site : sites.model.sites)
        inverseCubes.push_back(static_cast<float>(inverseDampingCube(site)));
}

void RealSpace::prepare() {
    sites.team.forEach("packPolarities", sites.size(), [&](int site) {
        polarities[site] = toQuad({0.0, inverseCubes[sites.order.particleOf(site)], sites.parametersOf(site).thole},
                                  sites.polarizabilities[site]);
    });
    rows.build();
}

void RealSpace::pack(const Moments* moments, const Sets& dipoles, size_t numSets) {
    sites.team.forEach("packSources", sites.size(), [&](int site) {
        induced[0][site] = toQuad(dipoles.front()[site]);
        if (numSets == 2)
            induced[1][site] = toQuad(dipoles.back()[site]);
        if (moments == nullptr)
            return;
        const auto& [charge, dipole, q] = (*moments)[site];
        dipolesAndCharges[site] = toQuad(dipole, charge);
        quadrupoles[site] = toQuad({q.xx, q.xy, q.xz}, q.yy);
        polarities[site].x = static_cast<float>(q.yz);
    });
}

size_t RealSpace::bytes() const {
    return rows.bytes() + totalBytes(inverseCubes, dipolesAndCharges, quadrupoles, polarities, induced[0], induced[1]);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
