#include "pairs/Reactions.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

Reactions::Reactions(ThreadTeam& team, int numSites)
    : team(team), numSites(numSites), ofThreads(team.size()),
      ofChunks((numSites + chunkSites(numSites) - 1) / chunkSites(numSites)) {
    for (Sums& sums : ofThreads) {
        sums.isTouched.resize(batchesFor(numSites + 1));
        sums.quads.resize(sums.isTouched.size() * Lanes);
    }
}

// The sums are cleared here and not in keep(), which a chunk that throws never reaches.
Reactions::Sums& Reactions::open(int thread) {
    Sums& sums = ofThreads[thread];
    for (const int cluster : sums.touched) {
        std::fill_n(&sums.quads[cluster * size_t{Lanes}], Lanes, Quad{});
        sums.isTouched[cluster] = 0;
    }
    sums.touched.clear();
    return sums;
}

void Reactions::keep(int begin, const Sums& sums) {
    Kept& kept = ofChunks[begin / chunkSites(numSites)];
    kept.clusters = sums.touched;
    reserveSnugly(kept.quads, kept.clusters.size() * Lanes);
    kept.quads.resize(kept.clusters.size() * Lanes);
    for (size_t k = 0; k < kept.clusters.size(); k++)
        std::copy_n(&sums.quads[kept.clusters[k] * size_t{Lanes}], Lanes, &kept.quads[k * Lanes]);
}

void Reactions::addTo(Vectors& forces) {
    keptOfCluster.fill(batchesFor(numSites), [&](const auto& add) {
        for (const Kept& kept : ofChunks)
            for (size_t k = 0; k < kept.clusters.size(); k++)
                add(kept.clusters[k], Span<Quad>{&kept.quads[k * Lanes], &kept.quads[k * Lanes] + Lanes});
    });
    team.run("addReactions", numSites, ThreadTeam::Grain, [&](int begin, int end, int /*thread*/) {
        for (int first = begin; first < end; first += Lanes) {
            double totals[4 * Lanes] = {};
            for (const Span<Quad>& quads : keptOfCluster[first / Lanes])
                for (int k = 0; k < 4 * Lanes; k++)
                    totals[k] += reinterpret_cast<const float*>(quads.begin())[k];
            for (int lane = 0; lane < std::min(Lanes, end - first); lane++) {
                const double* total = &totals[4 * static_cast<size_t>(lane)];
                forces[first + lane] += {total[0], total[1], total[2]};
            }
        }
    });
}

size_t Reactions::bytes() const {
    size_t total = keptOfCluster.bytes();
    for (const Sums& sums : ofThreads)
        total += totalBytes(sums.quads, sums.isTouched, sums.touched);
    for (const Kept& kept : ofChunks)
        total += totalBytes(kept.clusters, kept.quads);
    return total;
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
