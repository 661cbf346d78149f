// Puts the sites' moments on the mesh.
#include "mesh/Mesh.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

ReciprocalSpace::ReciprocalSpace(const MultipoleSites& sites, int numChannels)
    : sites(sites), selfField(4 * std::pow(sites.model.ewaldAlpha, 3) / (3 * std::sqrt(Pi))),
      mesh(sites.team, sites.model.grid, sites.model.ewaldAlpha, numChannels), stencils(sites.size()),
      firstPlanes(sites.size()), sources(sites.size()), quadrupoles(sites.size()) {}

void ReciprocalSpace::prepare() {
    mesh.setBox(sites.structure->box);
    const Scalar::Matrix& toMesh = mesh.toMeshUnits;
    const Scalar::Matrix toFractions = {toMesh.x * (1.0 / mesh.sizeX), toMesh.y * (1.0 / mesh.sizeY),
                                        toMesh.z * (1.0 / mesh.sizeZ)};
    sites.team.forEach("splines", sites.size(), [&](int sorted) {
        const Vector position = toVector(sites.structure->positions[sites.order.particleOf(sorted)]);
        stencils[sorted].place(mesh, transformVector(toFractions, position));
        firstPlanes[sorted] = stencils[sorted].firstZ();
    });
    sitesByPlane.fill(mesh.sizeZ, [&](const auto& add) {
        for (int sorted = 0; sorted < sites.size(); sorted++)
            add(firstPlanes[sorted], sorted);
    });
}

/** The density is (q + d.grad + Q:grad grad) of the product of the weights. Each row gets y0 A + y1 B + y2 C. */
template <int NumChannels, bool HasMoments>
void ReciprocalSpace::spreadPlane(int z) {
    float* planes[NumChannels];
    for (int channel = 0; channel < NumChannels; channel++)
        planes[channel] = mesh.plane(channel, z);
    for (int k = 0; k < PmeOrder; k++) {
        const Span<int> touching = sitesByPlane[z >= k ? z - k : z - k + mesh.sizeZ];
        for (const int& sorted : touching) {
            const int later = (&sorted)[std::min<ptrdiff_t>(PrefetchDistance, touching.end() - &sorted - 1)];
            stencils[later].prefetch(HasMoments ? 3 : 2);
            __builtin_prefetch(&sources[later]);
            if (HasMoments)
                __builtin_prefetch(&quadrupoles[later]);
            const Stencil& w = stencils[sorted];
            const Real z0 = w.alongZ(0, k), z1 = w.alongZ(1, k);
            size_t offsets[PmeOrder];
            for (int j = 0; j < PmeOrder; j++)
                offsets[j] = w.rowOffset(mesh, j);
            for (int part = 0; part < Stencil::NumParts; part++) {
                const Real x0 = w.alongX(0, part), x1 = w.alongX(1, part);
                const Real x0z0 = x0 * z0, x1z0 = x1 * z0, x0z1 = x0 * z1;
                Real sharedA = 0, sharedB = 0, c = 0;
                if (HasMoments) {
                    const auto& [xx, xy, xz, yy, yz, zz] = quadrupoles[sorted];
                    sharedA = x0z0 * sources[sorted].dipoleAndCharge[0].w + w.alongX(2, part) * z0 * xx +
                              x1 * z1 * (2 * xz) + x0 * (w.alongZ(2, k) * zz);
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
                    const Real y0 = w.alongY(0, j), y1 = w.alongY(1, j), ofC = HasMoments ? c * w.alongY(2, j) : 0;
                    for (int channel = 0; channel < NumChannels; channel++) {
                        float* row = planes[channel] + offsets[j] + part * Lanes;
                        (Real::load_unaligned(row) + (ofC + y0 * a[channel] + y1 * b[channel])).store_unaligned(row);
                    }
                }
            }
        }
    }
}

void ReciprocalSpace::solve(const Moments* moments, const Sets& dipoles, Scalar::Tensor* stress) {
    sites.team.forEach("packMeshSources", sites.size(), [&](int sorted) {
        const Scalar::Multipole m = moments != nullptr ? (*moments)[sorted] : Scalar::Multipole{};
        for (size_t channel = 0; channel < dipoles.size(); channel++)
            sources[sorted].dipoleAndCharge[channel] =
                toQuad(transformVector(mesh.toMeshUnits, m.dipole + dipoles[channel][sorted]), m.charge);
        if (moments != nullptr) {
            const Scalar::Tensor q = transformTensor(mesh.toMeshUnits, m.quadrupole);
            quadrupoles[sorted] = {float(q.xx), float(q.xy), float(q.xz), float(q.yy), float(q.yz), float(q.zz)};
        }
    });
    const bool hasMoments = moments != nullptr;
    const auto spread =
        dipoles.size() == 1
            ? (hasMoments ? &ReciprocalSpace::spreadPlane<1, true> : &ReciprocalSpace::spreadPlane<1, false>)
            : (hasMoments ? &ReciprocalSpace::spreadPlane<2, true> : &ReciprocalSpace::spreadPlane<2, false>);
    mesh.solve(
        static_cast<int>(dipoles.size()), [&](int z) { (this->*spread)(z); }, stress);
}

size_t ReciprocalSpace::bytes() const {
    return mesh.bytes() + sitesByPlane.bytes() + totalBytes(stencils, firstPlanes, sources, quadrupoles);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
