#include "neighbors/PairLists.h"
#include "openmmapi/src/electrostatics/model/DampingRange.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

constexpr Quad Unscaled = {1, 1, 1, 1};

void append(std::vector<int>& list, Span<int> more) {
    reserveSnugly(list, list.size() + more.size());
    list.insert(list.end(), more.begin(), more.end());
}

bool isZero(const Scalar::Multipole& m) {
    return m.charge == 0.0 && dot(m.dipole, m.dipole) == 0.0 && contract(m.quadrupole, m.quadrupole) == 0.0;
}

} // namespace

PairLists::PairLists(const MultipoleSites& sites)
    : sites(sites), clusterReaches(batchesFor(sites.size())), filters(sites.team.size(), NeighborFilter(sites.size())),
      blocks((sites.size() + BlockSites - 1) / BlockSites), rows(sites.size()) {
    partners.fill(sites.size(), [&](const auto& add) {
        for (const ScaledPair& pair : sites.model.scaledPairs) {
            const Quad scales = toQuad({pair.permanent, pair.direct, pair.polar}, pair.mutual);
            add(pair.first, {pair.second, scales});
            add(pair.second, {pair.first, scales});
        }
    });
    for (const auto& [size, range] : computeDampingRanges(sites.model, false))
        particleReaches.push_back({static_cast<float>(size), static_cast<float>(range)});
}

void PairLists::sortReaches() {
    sites.team.forEach("sortReaches", static_cast<int>(clusterReaches.size()), [&](int cluster) {
        float sizes[Lanes] = {}, ranges[Lanes] = {};
        for (int lane = 0; lane < std::min(Lanes, sites.size() - cluster * Lanes); lane++) {
            const Reach<float>& reach = particleReaches[sites.order.particleOf(cluster * Lanes + lane)];
            sizes[lane] = reach.size;
            ranges[lane] = reach.range;
        }
        clusterReaches[cluster] = {Real::load_unaligned(sizes), Real::load_unaligned(ranges)};
    });
}

void PairLists::build() {
    sortReaches();
    sites.team.run("listPairs", sites.size(), BlockSites, [&](int begin, int end, int thread) {
        Block& block = blocks[begin / BlockSites];
        block.near.clear();
        block.far.clear();
        block.scales.clear();
        for (int sorted = begin; sorted < end; sorted++)
            appendRow(sorted, filters[thread], block);
        pointRowsAt(block, begin, end);
    });
}

void PairLists::appendRow(int sorted, NeighborFilter& filter, Block& block) {
    const SpatialOrder& order = sites.order;
    const int particle = order.particleOf(sorted);
    if (sorted + PrefetchDistance < sites.size())
        __builtin_prefetch(partners[order.particleOf(sorted + PrefetchDistance)].begin());
    SiteList near(filter.buffers[0]), far(filter.buffers[1]);
    for (const Partner& partner : partners[particle]) {
        near.add(order.sortedIndexOf(partner.particle));
        block.scales.push_back(partner.scales);
    }
    const int numPartners = partners[particle].size();
    block.scales.resize(batchesFor(static_cast<int>(block.scales.size())) * size_t{Lanes}, Unscaled);

    const Reach<Real> own = {particleReaches[particle].size, particleReaches[particle].range};
    const Reach<Real>* reaches = clusterReaches.data();
    const Real least2 = static_cast<float>(PreconditionerRange * PreconditionerRange);
    const unsigned keptFar = sites.model.boundary.periodic ? ~0U : 0U;
    const Span<int> scaled = {filter.buffers[0].data(), filter.buffers[0].data() + numPartners};
    filter.toggle(sorted, scaled);
    const auto markNear = [&](int cluster, Real r2) {
        const Real damped2 = own.size * reaches[cluster].size * max(own.range, reaches[cluster].range);
        return static_cast<unsigned>((r2 < max(damped2, least2)).mask());
    };
    filter.filter(order, sorted, markNear, [&](int cluster, unsigned bits, unsigned nearBits) {
        near.addLanes(cluster, bits & nearBits);
        far.addLanes(cluster, bits & ~nearBits & keptFar);
    });
    filter.toggle(sorted, scaled);

    const Span<int> nearSites = near.finish(order.paddingIndex()), farSites = far.finish(order.paddingIndex());
    Row& row = rows[sorted];
    row.numScaled = batchesFor(numPartners);
    row.numNear = nearSites.size() / Lanes;
    row.numFar = farSites.size() / Lanes;
    row.scales = block.scales.data() + (block.scales.size() - row.numScaled * size_t{Lanes});
    inspectNearPairs(sorted, row, filter.buffers[0].data());
    append(block.near, nearSites);
    append(block.far, farSites);
}

/** Pads out the scaled pairs that are beyond the cutoff, and looks for coincident sites. */
void PairLists::inspectNearPairs(int sorted, const Row& row, int* others) const {
    const SpatialOrder& order = sites.order;
    const Origin origin(order.getPositions(), sorted);
    for (int batch = 0; batch < row.numNear; batch++, others += Lanes) {
        const Vector3<Real> r = origin.toSites(others);
        const Real r2 = dot(r, r);
        if (batch < row.numScaled)
            forEachLane(r2 > order.squaredCutoff(), [&](int lane) { others[lane] = order.paddingIndex(); });
        forEachLane(r2 < static_cast<float>(MinSeparation * MinSeparation), [&](int lane) {
            if (others[lane] != order.paddingIndex())
                requireNoInteraction(sorted, others[lane],
                                     batch < row.numScaled ? row.scales[batch * Lanes + lane] : Unscaled);
        });
    }
}

void PairLists::requireNoInteraction(int sorted, int other, const Quad& scales) const {
    const bool isSource = !isZero(sites.moments[sorted]), otherIsSource = !isZero(sites.moments[other]);
    const bool responds = sites.polarizabilities[sorted] > 0.0, otherResponds = sites.polarizabilities[other] > 0.0;
    const bool isCoupled = sites.model.polarization != PolarizableMultipoleForce::Direct && responds && otherResponds;
    const bool polarizes = (isSource && otherResponds) || (otherIsSource && responds);
    if ((isSource && otherIsSource && scales.x != 0) || (polarizes && (scales.y != 0 || scales.z != 0)) ||
        (isCoupled && scales.w != 0)) {
        const int first = sites.order.particleOf(sorted), second = sites.order.particleOf(other);
        failCoincidentSites(MultipoleForceName, *sites.structure, std::min(first, second), std::max(first, second));
    }
}

void PairLists::pointRowsAt(Block& block, int begin, int end) {
    const auto grow = [&](auto& array, const std::vector<int>& list) {
        if (sites.model.polarization != PolarizableMultipoleForce::Mutual)
            return;
        reserveSnugly(array, list.size() / Lanes);
        array.resize(std::max(array.size(), list.size() / Lanes));
    };
    grow(block.nearCouplings, block.near);
    grow(block.unscreenedCouplings, block.near);
    grow(block.farCouplings, block.far);
    const auto at = [](auto& array, size_t index) { return array.empty() ? nullptr : array.data() + index; };
    size_t scaled = 0, near = 0, far = 0;
    for (int sorted = begin; sorted < end; sorted++) {
        Row& row = rows[sorted];
        row.near = block.near.data() + near * Lanes;
        row.far = block.far.data() + far * Lanes;
        row.scales = block.scales.data() + scaled * Lanes;
        row.nearCouplings = at(block.nearCouplings, near);
        row.unscreenedCouplings = at(block.unscreenedCouplings, near);
        row.farCouplings = at(block.farCouplings, far);
        scaled += row.numScaled;
        near += row.numNear;
        far += row.numFar;
    }
}

Row PairLists::completeRow(int sorted, int thread) {
    NeighborFilter& filter = filters[thread];
    Row row = rows[sorted];
    // Nothing is beyond the cutoff here, so only the end of the near batches is padding.
    const Span<int> near = {row.near,
                            std::find(row.near, row.near + row.numNear * size_t{Lanes}, sites.order.paddingIndex())};
    SiteList far(filter.buffers[1]);
    filter.toggle(sorted, near);
    filter.addAll(far);
    filter.toggle(sorted, near);
    const Span<int> farSites = far.finish(sites.order.paddingIndex());
    row.far = farSites.begin();
    row.numFar = farSites.size() / Lanes;
    return row;
}

size_t PairLists::bytes() const {
    size_t total = partners.bytes() + totalBytes(particleReaches, clusterReaches, blocks, rows);
    for (const Block& block : blocks)
        total += totalBytes(block.near, block.far, block.scales, block.nearCouplings, block.unscreenedCouplings,
                            block.farCouplings);
    return total + filters.size() * filters[0].bytes();
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
