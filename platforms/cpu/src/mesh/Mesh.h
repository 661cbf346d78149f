#ifndef OPENMMPOLAR_CPU_MESH_H_
#define OPENMMPOLAR_CPU_MESH_H_

#include "mesh/Stencil.h"
#include "neighbors/SpatialOrder.h"
#include <cstring>

namespace OpenMMPolar::Cpu::POLAR_ISA {

#define UNROLLED_FOR(index, count)                                                                                     \
    UNROLL                                                                                                             \
    for (int index = 0; index < (count); index++)

/** What a mesh is for. */
struct MeshSettings {
    std::array<int, 3> grid; ///< the least sizes
    Influence influence;
    int rank;        ///< of the sources: 0 for charges, 1 with dipoles, 2 with quadrupoles
    int numChannels; ///< the most sets of sources, which share their moments and differ by dipoles
};

/** Derivatives of the potential in mesh units: of[a][b][c] is of order a in x, b in y and c in z. */
struct Derivatives {
    INLINE Vector gradient() const { return {of[1][0][0], of[0][1][0], of[0][0][1]}; }
    /** The Hessian of the derivative of orders (a, b, c). */
    INLINE Scalar::Tensor hessian(int a = 0, int b = 0, int c = 0) const {
        return {of[a + 2][b][c], of[a + 1][b + 1][c], of[a + 1][b][c + 1],
                of[a][b + 2][c], of[a][b + 1][c + 1], of[a][b][c + 2]};
    }

    float of[4][4][4];
};

/** Smooth PME (Essmann et al. 1995; Sagui et al. 2004): it spreads sources, convolves, and interpolates the potential.
 */
class Mesh {
public:
    Mesh(ThreadTeam& team, const MeshSettings& settings, int numSites);

    /** Computes the splines of the sites, in this order. */
    void place(const Structure& structure, const SpatialOrder& order);
    /**
     * Finds the potential of the moments with each channel's dipoles. moments may be null, for none. For the stress,
     * see Convolution::solve().
     */
    void solve(const Moments* moments, const Sets& dipoles, Scalar::Tensor* stress);
    /** The first step of solve(). The result adds the density of these sources to the grid. */
    Convolution::Spreader takeSources(const Moments* moments, const Sets& dipoles);
    /** The derivatives of the potential at a site, up to a total order. */
    template <int MaxOrder>
    Derivatives interpolate(int sorted, int channel) const;
    /** Prepares the cache for a gradient at this site. */
    INLINE void prefetch(int sorted) const { stencils[sorted].prefetch(2); }

    // What solve() has spread for a site, in mesh units.

    Vector spreadDipole(int sorted, int channel) const {
        const Quad& dipole = sources[sorted].dipoleAndCharge[channel];
        return {dipole.x, dipole.y, dipole.z};
    }
    Scalar::Tensor spreadQuadrupole(int sorted) const {
        const auto& [xx, xy, xz, yy, yz, zz] = quadrupoles[sorted];
        return {xx, xy, xz, yy, yz, zz};
    }

    const Convolution& getGrid() const { return grid; }
    size_t bytes() const;

private:
    struct Source {
        Quad dipoleAndCharge[Convolution::MaxChannels];
    };
    using Quadrupole = std::array<float, 6>;

    template <int NumChannels, bool HasCharges, bool HasQuadrupoles>
    void spreadPlane(int z);

    ThreadTeam& team;
    const int numSites, rank;
    Convolution grid;
    std::vector<Stencil> stencils;
    std::vector<int> firstPlanes;
    Table<int> sitesByPlane; ///< by the first plane that they touch
    std::vector<Source> sources;
    std::vector<Quadrupole> quadrupoles;
};

/** Calls visit(index, a, b, c) for the derivatives with a + b + c <= MaxOrder. */
template <int MaxOrder, class Visit>
INLINE void forEachOrder(const Visit& visit) {
    int index = 0;
    UNROLLED_FOR (a, MaxOrder + 1)
        UNROLLED_FOR (b, MaxOrder + 1)
            UNROLLED_FOR (c, MaxOrder + 1)
                if (a + b + c <= MaxOrder)
                    visit(index++, a, b, c);
}

template <int MaxOrder>
INLINE Derivatives Mesh::interpolate(int sorted, int channel) const {
    const Stencil& w = stencils[sorted];
    const float* planes[PmeOrder];
    UNROLLED_FOR (k, PmeOrder) {
        const int z = firstPlanes[sorted] + k;
        planes[k] = grid.plane(channel, z < grid.sizeZ ? z : z - grid.sizeZ);
    }
    Real alongX[Stencil::NumParts][MaxOrder + 1][MaxOrder + 1] = {}; // by the orders in y and z
    UNROLLED_FOR (part, Stencil::NumParts) {
        UNROLLED_FOR (j, PmeOrder) {
            const size_t offset = w.rowOffset(grid, j) + part * size_t{Lanes};
            Real line[MaxOrder + 1] = {};
            UNROLLED_FOR (k, PmeOrder) {
                const Real values = Real::load_unaligned(planes[k] + offset);
                UNROLLED_FOR (c, MaxOrder + 1)
                    line[c] += values * w.alongZ(c, k);
            }
            UNROLLED_FOR (b, MaxOrder + 1)
                UNROLLED_FOR (c, MaxOrder + 1 - b)
                    alongX[part][b][c] += line[c] * w.alongY(b, j);
        }
    }
    constexpr int NumResults = (MaxOrder + 1) * (MaxOrder + 2) * (MaxOrder + 3) / 6;
    Real products[NumResults + 3] = {};
    forEachOrder<MaxOrder>([&](int index, int a, int b, int c) INLINE_LAMBDA {
        UNROLLED_FOR (part, Stencil::NumParts)
            products[index] += alongX[part][b][c] * w.alongX(a, part);
    });
    float sums[NumResults + 3];
    UNROLLED_FOR (quad, (NumResults + 3) / 4) {
        const Real* p = &products[4 * quad];
        const Quad sum = sumLanes(p[0], p[1], p[2], p[3]);
        std::memcpy(&sums[4 * quad], &sum, sizeof(sum));
    }
    Derivatives d;
    forEachOrder<MaxOrder>([&](int index, int a, int b, int c) INLINE_LAMBDA { d.of[a][b][c] = sums[index]; });
    return d;
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
