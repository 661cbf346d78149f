#ifndef OPENMMPOLAR_CPU_STENCIL_H_
#define OPENMMPOLAR_CPU_STENCIL_H_

#include "mesh/Convolution.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** The grid points that one site touches, with the B-spline weights and their derivatives by its grid coordinates. */
struct alignas(64) Stencil {
    static constexpr int NumDerivatives = 4;
    /// The loads that cover the points along x.
    static constexpr int NumParts = batchesFor(PmeOrder);

    /** Takes the site's fractional coordinates. */
    void place(const Convolution& grid, Vector fractions);

    /** The weights of the stencil's points along x, from number part * Lanes on; zero past the last point. */
    INLINE Real alongX(int derivative, int part) const {
        static constexpr float IsPoint[8] = {1, 1, 1, 1, 1, 0, 0, 0};
        return select(Real::load_unaligned(IsPoint + part * Lanes) > 0,
                      Real::load_unaligned(orders[derivative].weights + part * Lanes), Real(0));
    }
    INLINE float alongY(int derivative, int point) const { return orders[derivative].weights[PmeOrder + point]; }
    INLINE float alongZ(int derivative, int point) const { return orders[derivative].weights[2 * PmeOrder + point]; }

    /** Where the row of a point along y starts in a plane. */
    INLINE size_t rowOffset(const Convolution& grid, int point) const {
        const int y = orders[1].first + point;
        return static_cast<size_t>(y < grid.sizeY ? y : y - grid.sizeY) * grid.rowStride + orders[0].first;
    }
    INLINE void prefetch(int numDerivatives) const {
        for (int derivative = 0; derivative < numDerivatives; derivative++)
            __builtin_prefetch(&orders[derivative]);
    }
    /** The first point along z. */
    int firstZ() const { return orders[2].first; }

private:
    /** One cache line. The passes of the solver read only the first two. */
    struct Order {
        float weights[3 * PmeOrder];
        int first; ///< the first point along x, y or z, in orders 0, 1 and 2
    };
    Order orders[NumDerivatives];
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
