#include "pairs/PairSum.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

PairSum::PairSum(ThreadTeam& team, const Boundary& boundary, const std::vector<std::vector<int>>& excluded)
    : team(team), boundary(boundary), filters(team.size(), NeighborFilter(static_cast<int>(excluded.size()))) {
    exclusions.fill(excluded.size(), [&](const auto& add) {
        for (size_t particle = 0; particle < excluded.size(); particle++)
            for (const int other : excluded[particle])
                add(particle, other);
    });
}

Span<int> PairSum::findNeighbors(int sorted, NeighborFilter& filter) const {
    if (sorted + PrefetchDistance < order.numSites())
        __builtin_prefetch(exclusions[order.particleOf(sorted + PrefetchDistance)].begin());
    const auto toggleExcluded = [&] {
        filter.toggle(sorted);
        for (const int particle : exclusions[order.particleOf(sorted)])
            filter.toggle(order.sortedIndexOf(particle));
    };
    SiteList neighbors(filter.buffers[0]);
    toggleExcluded();
    if (boundary.hasCutoff())
        filter.filter(
            order, sorted, [](int /*cluster*/, Real /*r2*/) { return 0U; },
            [&](int cluster, unsigned bits, unsigned /*marks*/) { neighbors.addLanes(cluster, bits); });
    else
        filter.addAll(neighbors);
    toggleExcluded();
    return neighbors.finish(order.paddingIndex());
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
