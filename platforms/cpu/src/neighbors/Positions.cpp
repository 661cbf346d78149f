#include "neighbors/Positions.h"
#include <cstring>

namespace OpenMMPolar::Cpu::POLAR_ISA {

void Positions::encode(ThreadTeam& team, const Structure& structure, const std::vector<int>& particles) {
    const auto& [a, b, c] = structure.box;
    constexpr double Edge = 1 << FractionBits;
    periodic = structure.periodic;
    triclinic = periodic && (b[0] != 0.0 || c[0] != 0.0 || c[1] != 0.0);
    if (periodic) {
        unit = toQuad(Vector{a[0], b[1], c[2]} * 0x1p-32);
        shearBx = static_cast<int>(std::lround(b[0] / a[0] * Edge));
        shearCx = static_cast<int>(std::lround(c[0] / a[0] * Edge));
        shearCy = static_cast<int>(std::lround(c[1] / b[1] * Edge));
    }
    const auto toFixedPoint = [&](double fraction) {
        const int value = static_cast<int>(std::clamp(fraction * Edge, 0.0, Edge - 1));
        float bits = 0;
        std::memcpy(&bits, &value, sizeof(bits));
        return bits;
    };

    const int numSites = static_cast<int>(particles.size());
    clusters.resize(batchesFor(numSites + 1));
    coarse.resize(clusters.size() * Lanes);
    fine.resize(periodic ? 0 : coarse.size());
    team.run("encodePositions", numSites, ThreadTeam::Grain, [&](int begin, int end, int /*thread*/) {
        for (int sorted = begin; sorted < end; sorted++) {
            const Vec3& position = structure.positions[particles[sorted]];
            if (periodic) {
                const Vector at = brickFractions(structure, position);
                coarse[sorted] = {toFixedPoint(at.x), toFixedPoint(at.y), toFixedPoint(at.z), 0};
            } else {
                // The coarse part is cut to 24 bits in double precision, so that it is exact as a float.
                const auto leading = [](double value) {
                    int exponent = 0;
                    const double mantissa = std::frexp(value, &exponent);
                    return std::ldexp(std::trunc(mantissa * 0x1p24), exponent - 24);
                };
                const Vector rounded = {leading(position[0]), leading(position[1]), leading(position[2])};
                coarse[sorted] = toQuad(rounded);
                fine[sorted] = toQuad(toVector(position) - rounded);
            }
        }
        for (int cluster = begin / Lanes; cluster < batchesFor(end); cluster++)
            clusters[cluster] = loadQuads([&](int lane) { return &coarse[cluster * Lanes + lane].x; }).xyz();
    });
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
