#ifndef OPENMMPOLAR_CPU_CELLS_H_
#define OPENMMPOLAR_CPU_CELLS_H_

#include "neighbors/Geometry.h"
#include "runtime/Containers.h"
#include <unordered_map>

namespace OpenMMPolar::Cpu::POLAR_ISA {

/**
 * Sorts the sites of a periodic structure into columns along x, and within those into thin cells. Sites that are
 * consecutive in that order are close together, and those near a point make a few runs of it. In a box that is mostly
 * empty, only the cells that hold a site take any memory.
 */
class Cells {
public:
    void sort(ThreadTeam& team, const Structure& structure);
    /** The particles, cell after cell. */
    const std::vector<int>& particles() const { return members.values; }
    size_t bytes() const {
        return members.bytes() + totalBytes(fractions, cellOfParticle, cellOfSorted) +
               occupiedColumns.size() * sizeof(*occupiedColumns.begin());
    }

    /**
     * Calls visit(begin, end) for runs of particles() that together hold every site with an image within range (nm) of
     * this particle. A run is never empty. Runs overlap if the range exceeds half the box. With onlyLater, they may
     * leave out the sites that come before this particle.
     */
    template <class Visit>
    void forEachRunNear(int particle, double range, bool onlyLater, const Visit& visit) const {
        // Looking a column up costs about as much as testing eight sites.
        if (isSparse && 8 * (2 * range / width.y) * (2 * range / width.z) > static_cast<double>(fractions.size()))
            return visit(0, static_cast<int>(fractions.size()));
        const Vector at = fractions[particle];
        const int64_t firstColumn = onlyLater ? cellOfParticle[particle] / numX : 0;
        const double reachZ = range / width.z, z = at.z * numZ;
        for (int layer = floorToInt(z - reachZ); layer <= floorToInt(z + reachZ); layer++) {
            const int imageC = imageOf(layer, numZ);
            const double gapZ = gap(z, layer) * width.z, radius2 = std::max(0.0, range * range - gapZ * gapZ);
            const double reachY = std::sqrt(radius2) / width.y, y = (at.y - imageC * shearCy) * numY;
            for (int row = floorToInt(y - reachY), lastRow = floorToInt(y + reachY); row <= lastRow; row++) {
                const int imageB = imageOf(row, numY);
                const int64_t column = int64_t{layer - imageC * numZ} * numY + row - imageB * numY;
                if (column < firstColumn)
                    continue;
                const double gapY = gap(y, row) * width.y;
                const double reachX = std::sqrt(std::max(0.0, radius2 - gapY * gapY)) * (1 / width.x);
                const double x = (at.x - imageC * shearCx - imageB * shearBx) * numX;
                visitColumn(column, floorToInt(x - reachX), floorToInt(x + reachX) + 1, visit);
            }
        }
    }

private:
    static int floorToInt(double value) { return static_cast<int>(std::floor(value)); }
    /** The distance from a coordinate to the interval [index, index + 1]. */
    static double gap(double coordinate, int index) { return std::max(0.0, std::abs(coordinate - index - 0.5) - 0.5); }
    /** floor(index/count), for a quotient near zero. */
    static int imageOf(int index, int count) {
        int image = 0;
        while (index < image * count)
            image--;
        while (index >= (image + 1) * count)
            image++;
        return image;
    }

    using Run = std::pair<size_t, size_t>;
    void sortSparsely();
    /** The sites in the cells [from, to) of a column, in a sparse box. */
    Run findRun(int64_t column, int from, int to) const;

    /** The cells [first, end) may lie outside the column. */
    template <class Visit>
    void visitColumn(int64_t column, int first, int end, const Visit& visit) const {
        const auto visitCells = [&](int from, int to) {
            const auto [begin, stop] =
                isSparse ? findRun(column, from, to)
                         : Run{members.starts[column * numX + from], members.starts[column * numX + to]};
            if (begin < stop)
                visit(static_cast<int>(begin), static_cast<int>(stop));
        };
        const int length = std::min(end - first, numX), from = first - imageOf(first, numX) * numX;
        visitCells(from, std::min(from + length, numX));
        if (from + length > numX)
            visitCells(0, from + length - numX);
    }

    int numX = 0, numY = 0, numZ = 0;
    Vector width{};                               ///< of a cell, nm
    double shearBx = 0, shearCx = 0, shearCy = 0; ///< b_x, c_x and c_y, in fractions of the brick
    Vectors fractions;                            ///< in System order
    std::vector<int64_t> cellOfParticle;
    Table<int> members; ///< without starts if sparse
    bool isSparse = false;
    std::vector<int64_t> cellOfSorted;                ///< sparse only
    std::unordered_map<int64_t, Run> occupiedColumns; ///< likewise
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
