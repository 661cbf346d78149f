#include "mesh/Mesh.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

Mesh::Mesh(ThreadTeam& team, const MeshSettings& settings, int numSites)
    : team(team), numSites(numSites), rank(settings.rank),
      grid(team, settings.grid, settings.influence, settings.numChannels), stencils(numSites), firstPlanes(numSites),
      sources(numSites), quadrupoles(numSites) {}

void Mesh::place(const Structure& structure, const SpatialOrder& order) {
    grid.setBox(structure.box);
    const Scalar::Matrix& toMesh = grid.toMeshUnits;
    const Scalar::Matrix toFractions = {toMesh.x * (1.0 / grid.sizeX), toMesh.y * (1.0 / grid.sizeY),
                                        toMesh.z * (1.0 / grid.sizeZ)};
    team.forEach("splines", numSites, [&](int sorted) {
        const Vector position = toVector(structure.positions[order.particleOf(sorted)]);
        stencils[sorted].place(grid, transformVector(toFractions, position));
        firstPlanes[sorted] = stencils[sorted].firstZ();
    });
    sitesByPlane.fill(grid.sizeZ, [&](const auto& add) {
        for (int sorted = 0; sorted < numSites; sorted++)
            add(firstPlanes[sorted], sorted);
    });
}

/** The density is (q + d.grad + Q:grad grad) of the product of the weights. Each row gets y0 A + y1 B + y2 C. */
template <int NumChannels, bool HasCharges, bool HasQuadrupoles>
void Mesh::spreadPlane(int z) {
    float* planes[NumChannels];
    for (int channel = 0; channel < NumChannels; channel++)
        planes[channel] = grid.plane(channel, z);
    for (int k = 0; k < PmeOrder; k++) {
        const Span<int> touching = sitesByPlane[z >= k ? z - k : z - k + grid.sizeZ];
        for (const int& sorted : touching) {
            const int later = (&sorted)[std::min<ptrdiff_t>(PrefetchDistance, touching.end() - &sorted - 1)];
            stencils[later].prefetch(HasQuadrupoles ? 3 : 2);
            __builtin_prefetch(&sources[later]);
            if (HasQuadrupoles)
                __builtin_prefetch(&quadrupoles[later]);
            const Stencil& w = stencils[sorted];
            const Real z0 = w.alongZ(0, k), z1 = w.alongZ(1, k);
            size_t offsets[PmeOrder];
            for (int j = 0; j < PmeOrder; j++)
                offsets[j] = w.rowOffset(grid, j);
            for (int part = 0; part < Stencil::NumParts; part++) {
                const Real x0 = w.alongX(0, part), x1 = w.alongX(1, part);
                const Real x0z0 = x0 * z0, x1z0 = x1 * z0, x0z1 = x0 * z1;
                Real sharedA = HasCharges ? x0z0 * sources[sorted].dipoleAndCharge[0].w : 0, sharedB = 0, c = 0;
                if (HasQuadrupoles) {
                    const auto& [xx, xy, xz, yy, yz, zz] = quadrupoles[sorted];
                    sharedA = sharedA + w.alongX(2, part) * z0 * xx + x1 * z1 * (2 * xz) + x0 * (w.alongZ(2, k) * zz);
                    sharedB = x1z0 * (2 * xy) + x0z1 * (2 * yz);
                    c = x0z0 * yy;
                }
                Real a[NumChannels], b[NumChannels];
                for (int channel = 0; channel < NumChannels; channel++) {
                    const Quad& dipole = sources[sorted].dipoleAndCharge[channel];
                    a[channel] = sharedA + x1z0 * dipole.x + x0z1 * dipole.z;
                    b[channel] = sharedB + x0z0 * dipole.y;
                }
                UNROLL
                for (int j = 0; j < PmeOrder; j++) {
                    const Real y0 = w.alongY(0, j), y1 = w.alongY(1, j), ofC = HasQuadrupoles ? c * w.alongY(2, j) : 0;
                    for (int channel = 0; channel < NumChannels; channel++) {
                        float* row = planes[channel] + offsets[j] + part * Lanes;
                        (Real::load_unaligned(row) + (ofC + y0 * a[channel] + y1 * b[channel])).store_unaligned(row);
                    }
                }
            }
        }
    }
}

Convolution::Spreader Mesh::takeSources(const Moments* moments, const Sets& dipoles) {
    team.forEach("packMeshSources", numSites, [&](int sorted) {
        const Scalar::Multipole m = moments != nullptr ? (*moments)[sorted] : Scalar::Multipole{};
        for (size_t channel = 0; channel < dipoles.size(); channel++)
            sources[sorted].dipoleAndCharge[channel] =
                toQuad(rank >= 1 ? transformVector(grid.toMeshUnits, m.dipole + dipoles[channel][sorted]) : Vector{},
                       m.charge);
        if (moments != nullptr && rank >= 2) {
            const Scalar::Tensor q = transformTensor(grid.toMeshUnits, m.quadrupole);
            quadrupoles[sorted] = {float(q.xx), float(q.xy), float(q.xz), float(q.yy), float(q.yz), float(q.zz)};
        }
    });
    using Spreader = void (Mesh::*)(int);
    constexpr Spreader Spreaders[Convolution::MaxChannels][3] = {
        {&Mesh::spreadPlane<1, false, false>, &Mesh::spreadPlane<1, true, false>, &Mesh::spreadPlane<1, true, true>},
        {&Mesh::spreadPlane<2, false, false>, &Mesh::spreadPlane<2, true, false>, &Mesh::spreadPlane<2, true, true>}};
    const Spreader spread = Spreaders[dipoles.size() - 1][moments == nullptr ? 0 : std::max(rank, 1)];
    return [this, spread](int z) { (this->*spread)(z); };
}

void Mesh::solve(const Moments* moments, const Sets& dipoles, Scalar::Tensor* stress) {
    grid.solve(static_cast<int>(dipoles.size()), takeSources(moments, dipoles), stress);
}

size_t Mesh::bytes() const {
    return grid.bytes() + sitesByPlane.bytes() + totalBytes(stencils, firstPlanes, sources, quadrupoles);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
