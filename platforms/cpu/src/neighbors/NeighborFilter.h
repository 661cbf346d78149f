#ifndef OPENMMPOLAR_CPU_NEIGHBORFILTER_H_
#define OPENMMPOLAR_CPU_NEIGHBORFILTER_H_

#include "neighbors/SpatialOrder.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** Gathers sites into full batches, so that a pair loop wastes no lanes and needs no masks. */
class SiteList {
public:
    /** Lists into room for at least capacityFor(the number of sites). */
    explicit SiteList(std::vector<int>& room) : first(room.data()), last(first) {}
    static size_t capacityFor(int numSites) { return static_cast<size_t>(numSites) + 2 * Lanes; }

    INLINE void add(int sorted) { *last++ = sorted; }

    /** Adds the sites of a cluster whose bits are set. */
    INLINE void addLanes(int cluster, unsigned bits) {
        (Int::load_unaligned(Packing.lanes[bits]) + cluster * Lanes).store_unaligned(last);
        last += countBits(bits);
    }

    int size() const { return static_cast<int>(last - first); }

    /** Fills the last batch with the padding site. */
    INLINE Span<int> finish(int paddingIndex) {
        Int(paddingIndex).store_unaligned(last);
        return {first, first + batchesFor(static_cast<int>(last - first)) * Lanes};
    }

private:
    /** For each mask, the lanes that are set. */
    struct LaneTable {
        alignas(Int) int lanes[1 << Lanes][Lanes];
        unsigned char counts[1 << Lanes];
    };
    static constexpr LaneTable Packing = [] {
        LaneTable table{};
        for (int bits = 0; bits < 1 << Lanes; bits++)
            for (int lane = 0; lane < Lanes; lane++)
                if ((bits >> lane & 1) != 0)
                    table.lanes[bits][table.counts[bits]++] = lane;
        return table;
    }();

    static INLINE int countBits(unsigned bits) {
#ifdef __POPCNT__
        return __builtin_popcount(bits);
#else
        return Packing.counts[bits];
#endif
    }

    int *first, *last;
};

/** Picks a site's neighbours from its candidate clusters. Each thread has its own. */
class NeighborFilter {
public:
    explicit NeighborFilter(int numSites)
        : buffers{std::vector<int>(SiteList::capacityFor(numSites)), std::vector<int>(SiteList::capacityFor(numSites))},
          admitted(batchesFor(numSites + 1), (1 << Lanes) - 1) {
        admitted.back() = (1 << numSites % Lanes) - 1;
    }

    /** Keeps a site out of the results, or lets it in again. The padding site is always out. */
    INLINE void toggle(int sorted) { admitted[sorted / Lanes] ^= 1 << sorted % Lanes; }
    INLINE void toggle(int sorted, Span<int> others) {
        toggle(sorted);
        for (const int other : others)
            toggle(other);
    }

    /**
     * For each candidate cluster, calls take(cluster, bits, marks), with a bit for each admitted site within the cutoff
     * and the marks that mark(cluster, r2) gave. Where take() stores depends on the bits, so measuring is a loop of
     * its own, in which no load has to wait for that.
     */
    template <class Mark, class Take>
    INLINE void filter(const SpatialOrder& order, int sorted, const Mark& mark, const Take& take) const {
        constexpr int MaxClusters = 128;
        const Origin origin(order.getPositions(), sorted);
        const Real cutoff2 = order.squaredCutoff();
        const unsigned char* admittedBits = admitted.data();
        const Span<int> candidates = order.candidateClusters(sorted);
        for (const int* clusters = candidates.begin(); clusters < candidates.end();) {
            const int count = std::min(MaxClusters, static_cast<int>(candidates.end() - clusters));
            unsigned bits[MaxClusters], marks[MaxClusters];
            origin.runForThisBox([&]() INLINE_LAMBDA {
                for (int k = 0; k < count; k++) {
                    const Vector3<Real> r = origin.toCluster(clusters[k]);
                    const Real r2 = dot(r, r);
                    bits[k] = static_cast<unsigned>((r2 <= cutoff2).mask()) & admittedBits[clusters[k]];
                    marks[k] = mark(clusters[k], r2);
                }
            });
            for (int k = 0; k < count; k++)
                take(clusters[k], bits[k], marks[k]);
            clusters += count;
        }
    }

    /** Adds all admitted sites. */
    void addAll(SiteList& list) const {
        for (size_t cluster = 0; cluster < admitted.size(); cluster++)
            list.addLanes(static_cast<int>(cluster), admitted[cluster]);
    }

    size_t bytes() const { return totalBytes(buffers[0], buffers[1], admitted); }

    /// For the lists that the results go to.
    std::vector<int> buffers[2];

private:
    std::vector<unsigned char> admitted; ///< a bit for each site of each cluster
};

/**
 * Pair loops work on runs of up to this many batches. After each, they move their sums into double precision.
 *
 * The physics of a batch is a long chain of dependent instructions, of which a processor overlaps only a few. So a run
 * goes through several short loops, which pass their results on in arrays.
 */
constexpr int RunLength = 32;

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
