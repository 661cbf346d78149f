#include "neighbors/Cells.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

/// In nm. In a liquid, eight consecutive sites of a column then fill about a cube.
constexpr double ColumnWidth = 0.42, CellLength = 0.06;

int countCells(double edge, double width) {
    return static_cast<int>(std::max(1.0, std::round(edge / width)));
}

int cellAlong(double fraction, int count) {
    return std::clamp(static_cast<int>(fraction * count), 0, count - 1);
}

} // namespace

void Cells::sort(ThreadTeam& team, const Structure& structure) {
    const auto& [a, b, c] = structure.box;
    const int numSites = static_cast<int>(structure.positions.size());
    numX = countCells(a[0], CellLength);
    numY = countCells(b[1], ColumnWidth);
    numZ = countCells(c[2], ColumnWidth);
    isSparse = int64_t{numX} * numY * numZ > 16 * int64_t{numSites} + 4096;
    width = {a[0] / numX, b[1] / numY, c[2] / numZ};
    shearBx = b[0] / a[0];
    shearCx = c[0] / a[0];
    shearCy = c[1] / b[1];

    fractions.resize(numSites);
    cellOfParticle.resize(numSites);
    team.forEach("findCells", numSites, [&](int particle) {
        const Vector at = fractions[particle] = brickFractions(structure, structure.positions[particle]);
        cellOfParticle[particle] =
            (int64_t{cellAlong(at.z, numZ)} * numY + cellAlong(at.y, numY)) * numX + cellAlong(at.x, numX);
    });
    if (isSparse)
        return sortSparsely();
    members.fill(static_cast<size_t>(numX) * numY * numZ, [&](const auto& add) {
        for (int particle = 0; particle < numSites; particle++)
            add(cellOfParticle[particle], particle);
    });
}

void Cells::sortSparsely() {
    std::vector<int>& sorted = members.values;
    sorted.resize(cellOfParticle.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::stable_sort(sorted.begin(), sorted.end(), [&](int a, int b) { return cellOfParticle[a] < cellOfParticle[b]; });
    cellOfSorted.resize(sorted.size());
    occupiedColumns.clear();
    for (size_t k = 0; k < sorted.size(); k++) {
        cellOfSorted[k] = cellOfParticle[sorted[k]];
        occupiedColumns.try_emplace(cellOfSorted[k] / numX, k, k).first->second.second++;
    }
}

Cells::Run Cells::findRun(int64_t column, int from, int to) const {
    const auto found = occupiedColumns.find(column);
    if (found == occupiedColumns.end())
        return {};
    const int64_t *cells = cellOfSorted.data(), *end = cells + found->second.second;
    const int64_t* first = std::lower_bound(cells + found->second.first, end, column * numX + from);
    return {first - cells, std::lower_bound(first, end, column * numX + to) - cells};
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
