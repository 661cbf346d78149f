#include "neighbors/Cells.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

/// In nm. In a liquid, eight consecutive sites of a column then fill about a cube.
constexpr double ColumnWidth = 0.42, CellLength = 0.06;

/** The numbers of cells. In a box that is mostly empty they grow, so that there are only a few for each site. */
std::array<int, 3> countCells(const Vector& edges, int numSites) {
    const double most = 4.0 * numSites + 4096;
    for (double coarseness = 1.0;; coarseness *= 1.25) {
        const auto count = [&](double edge, double width) {
            return std::max(1.0, std::round(edge / (width * coarseness)));
        };
        const double x = count(edges.x, CellLength), y = count(edges.y, ColumnWidth), z = count(edges.z, ColumnWidth);
        if (!(x * y * z > most))
            return {static_cast<int>(x), static_cast<int>(y), static_cast<int>(z)};
    }
}

int cellAlong(double fraction, int count) {
    return std::clamp(static_cast<int>(fraction * count), 0, count - 1);
}

} // namespace

void Cells::sort(ThreadTeam& team, const Structure& structure) {
    const auto& [a, b, c] = structure.box;
    const int numSites = static_cast<int>(structure.positions.size());
    const std::array<int, 3> counts = countCells({a[0], b[1], c[2]}, numSites);
    numX = counts[0];
    numY = counts[1];
    numZ = counts[2];
    width = {a[0] / numX, b[1] / numY, c[2] / numZ};
    shearBx = b[0] / a[0];
    shearCx = c[0] / a[0];
    shearCy = c[1] / b[1];

    fractions.resize(numSites);
    cellOfParticle.resize(numSites);
    team.forEach("findCells", numSites, [&](int particle) {
        const Vector at = fractions[particle] = brickFractions(structure, structure.positions[particle]);
        cellOfParticle[particle] =
            (cellAlong(at.z, numZ) * numY + cellAlong(at.y, numY)) * numX + cellAlong(at.x, numX);
    });
    members.fill(static_cast<size_t>(numX) * numY * numZ, [&](const auto& add) {
        for (int particle = 0; particle < numSites; particle++)
            add(cellOfParticle[particle], particle);
    });
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
