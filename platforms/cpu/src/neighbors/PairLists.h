#ifndef OPENMMPOLAR_CPU_PAIRLISTS_H_
#define OPENMMPOLAR_CPU_PAIRLISTS_H_

#include "electrostatics/MultipoleSites.h"
#include "neighbors/NeighborFilter.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** G_1 and G_2 of a batch of pairs: all that the field of a dipole needs. */
struct Coupling {
    Real g1, g2;
};

/**
 * The same for the preconditioner, as T = axis axis^T - g1 I, which needs no positions. Each number keeps the upper
 * half of its bits: any direction is valid for the solver, and the loop is limited by the bytes that it reads.
 */
class Bfloat16Coupling {
public:
    INLINE void set(Vector3<Real> axis, Real g1) {
        xy = pack(axis.x, axis.y);
        zg = pack(axis.z, g1);
    }
    INLINE Vector3<Real> axis() const { return {upper(xy), lower(xy), upper(zg)}; }
    INLINE Real g1() const { return lower(zg); }

private:
    using Bits = xsimd::batch<unsigned, Real::arch_type>;
    static INLINE Bits rounded(Real value) { return xsimd::bitwise_cast<unsigned>(value) + 0x8000U; }
    static INLINE Bits pack(Real high, Real low) { return (rounded(high) & 0xffff0000U) | (rounded(low) >> 16); }
    static INLINE Real upper(Bits bits) { return xsimd::bitwise_cast<float>(bits & 0xffff0000U); }
    static INLINE Real lower(Bits bits) { return xsimd::bitwise_cast<float>(bits << 16); }

    Bits xy, zg;
};

/**
 * The pairs of one site, in batches. The near ones are scaled, damped or in the preconditioner, and the scaled ones
 * come first among those. The far ones follow, and need none of that.
 */
struct Row {
    int numScaled, numNear, numFar;
    const int *near, *far;
    const Quad* scales; ///< (permanent, direct, polar, mutual) for each pair of the scaled batches
    /// Room for each batch. The far ones have it only in a box.
    Coupling *nearCouplings, *farCouplings;
    Bfloat16Coupling* unscreenedCouplings;

    INLINE Vector4<Real> scalesOf(int batch) const {
        if (batch >= numScaled)
            return {1, 1, 1, 1};
        return loadQuads([&](int lane) { return &scales[batch * Lanes + lane].x; });
    }
};

/**
 * The pairs within the cutoff, found once for all the passes of an evaluation. Each is listed from both ends, so that
 * a pass writes only to the site that it works on. Without a box the far pairs are not kept: they are all the others.
 */
class PairLists {
public:
    explicit PairLists(const MultipoleSites& sites);

    /** Throws if two sites that interact coincide. */
    void build();

    enum Extent { NearOnly, NearAndFar };
    /** Calls visit(site, row) for each site, as a stage. */
    template <class Visit>
    void forEachRow(const char* stage, Extent extent, const Visit& visit) {
        sites.team.run(stage, sites.size(), BlockSites, [&](int begin, int end, int thread) {
            for (int sorted = begin; sorted < end; sorted++)
                visit(sorted, extent == NearAndFar && !sites.model.boundary.periodic ? completeRow(sorted, thread)
                                                                                     : rows[sorted]);
        });
    }
    size_t bytes() const;

private:
    struct Partner {
        int particle;
        Quad scales;
    };
    struct Block {
        std::vector<int> near, far;
        std::vector<Quad> scales;
        std::vector<Coupling> nearCouplings, farCouplings;
        std::vector<Bfloat16Coupling> unscreenedCouplings;
    };
    /** Damping reaches as far as r^2 = size_i size_j max(range_i, range_j). */
    template <class T>
    struct Reach {
        T size, range;
    };

    void sortReaches();
    void appendRow(int sorted, NeighborFilter& filter, Block& block);
    void pointRowsAt(Block& block, int begin, int end);
    void inspectNearPairs(int sorted, const Row& row, int* others) const;
    void requireNoInteraction(int sorted, int other, const Quad& scales) const;
    Row completeRow(int sorted, int thread);

    const MultipoleSites& sites;
    Table<Partner> partners; ///< the scaled pairs, by particle
    std::vector<Reach<float>> particleReaches;
    std::vector<Reach<Real>> clusterReaches;
    std::vector<NeighborFilter> filters;
    std::vector<Block> blocks;
    std::vector<Row> rows;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
