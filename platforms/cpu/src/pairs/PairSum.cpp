#include "pairs/PairSum.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

PairSum::PairSum(ThreadTeam& team, const Boundary& boundary, const std::vector<std::vector<int>>& excluded)
    : team(team), boundary(boundary), filters(team.size(), NeighborFilter(static_cast<int>(excluded.size()))),
      forces(excluded.size()) {
    if (boundary.periodic)
        reactions.emplace(team, static_cast<int>(excluded.size()));
    exclusions.fill(excluded.size(), [&](const auto& add) {
        for (size_t particle = 0; particle < excluded.size(); particle++)
            for (const int other : excluded[particle])
                add(particle, other);
    });
}

Span<int> PairSum::findNeighbors(int sorted, NeighborFilter& filter, Reactions::Sums* reacting) const {
    if (sorted + PrefetchDistance < order.numSites())
        __builtin_prefetch(exclusions[order.particleOf(sorted + PrefetchDistance)].begin());
    // The candidates in a box begin with the site's own cluster, whose sites up to this one have had their turn.
    const int firstOut = reacting != nullptr ? sorted / Lanes * Lanes : sorted;
    const auto toggleExcluded = [&] {
        for (int other = firstOut; other <= sorted; other++)
            filter.toggle(other);
        for (const int particle : exclusions[order.particleOf(sorted)])
            if (const int other = order.sortedIndexOf(particle); other < firstOut || other > sorted)
                filter.toggle(other);
    };
    SiteList neighbors(filter.buffers[0]);
    toggleExcluded();
    if (boundary.hasCutoff())
        filter.filter(
            order, sorted, [](int /*cluster*/, Real /*r2*/) { return 0U; },
            [&](int cluster, unsigned bits, unsigned /*marks*/) { neighbors.addLanes(cluster, bits); });
    else
        filter.addAll(neighbors);
    if (reacting != nullptr)
        for (const int cluster : order.candidateClusters(sorted))
            reacting->touch(cluster);
    toggleExcluded();
    return neighbors.finish(order.paddingIndex());
}

size_t PairSum::bytes() const {
    return exclusions.bytes() + order.bytes() + filters.size() * filters[0].bytes() + bytesOf(forces) +
           (reactions ? reactions->bytes() : 0);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
