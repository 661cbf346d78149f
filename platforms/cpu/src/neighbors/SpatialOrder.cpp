#include "neighbors/SpatialOrder.h"
#include <limits>

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

/// In nm.
constexpr double Skin = 0.12;
/// Added to the range of the lists, in nm, to cover the rounding of positions and distances.
constexpr double Slack = 1e-4;

} // namespace

void SpatialOrder::update(ThreadTeam& team, const Structure& structure, double cutoff, bool useSkin, Purpose purpose) {
    periodic = structure.periodic;
    if (periodic) {
        requireBoxFitsFixedPoint(structure.box);
        const double skin = useSkin ? Skin : 0.0, range = cutoff + skin + Slack;
        std::shared_ptr<const ListReference> reference = ofForces;
        if (!covers(team, reference.get(), structure, range, skin)) {
            const bool isListed = listed != ofForces && covers(team, listed.get(), structure, range, 0.0);
            reference = isListed ? listed : std::make_shared<ListReference>(ListReference{structure, range});
        }
        if (reference != listed)
            list(team, reference);
        if (purpose == Purpose::Forces)
            ofForces = reference;
    } else if (candidates.empty()) {
        listEverything(static_cast<int>(structure.positions.size()));
    }
    const auto& [a, b, c] = structure.box;
    const double range = periodic ? std::min(cutoff, 0.499999 * std::min({a[0], b[1], c[2]})) : cutoff;
    cutoff2 = cutoff > 0.0 ? static_cast<float>(range * range) : std::numeric_limits<float>::infinity();
    positions.encode(team, structure, particles);
}

bool SpatialOrder::covers(ThreadTeam& team, const ListReference* reference, const Structure& structure, double range,
                          double skin) {
    if (reference == nullptr || range != reference->range || structure.box != reference->structure.box)
        return false;
    const auto countMoved = [&](int& numMoved, int particle) {
        const Vec3 shift = structure.positions[particle] - reference->structure.positions[particle];
        numMoved += shift.dot(shift) > 0.25 * skin * skin ? 1 : 0;
    };
    return team.sum<int>("checkSkin", static_cast<int>(structure.positions.size()), countMoved) == 0;
}

void SpatialOrder::list(ThreadTeam& team, const std::shared_ptr<const ListReference>& reference) {
    listed.reset();
    cells.sort(team, reference->structure);
    particles = cells.particles();
    sites.resize(particles.size());
    team.forEach("numberSites", numSites(), [&](int sorted) { sites[particles[sorted]] = sorted; });
    listCandidates(team, reference->range);
    listed = reference;
}

void SpatialOrder::listCandidates(ThreadTeam& team, double range) {
    candidates.resize((numSites() + BlockSites - 1) / BlockSites);
    seenBy.resize(team.size());
    for (std::vector<int>& lastSites : seenBy)
        lastSites.assign(batchesFor(numSites()), -1);
    team.run("listClusters", numSites(), BlockSites, [&](int begin, int end, int thread) {
        Table<int>& block = candidates[begin / BlockSites];
        int* lastSites = seenBy[thread].data();
        block.starts.resize(1);
        block.values.clear();
        std::vector<int> room;
        for (int sorted = begin; sorted < end; sorted++) {
            for (const int cluster : findClusters(sorted, range, room))
                if (std::exchange(lastSites[cluster], sorted) != sorted)
                    block.values.push_back(cluster);
            block.starts.push_back(block.values.size());
        }
    });
}

/** Some may come twice. A run is written in whole batches, since the processor cannot predict its length. */
Span<int> SpatialOrder::findClusters(int sorted, double range, std::vector<int>& room) const {
    const int lowest = coverage == LaterSites ? sorted : 0;
    const Int lanes = xsimd::to_int(laneIndices());
    size_t count = 0;
    cells.forEachRunNear(particles[sorted], range, coverage == LaterSites, [&](int first, int last) INLINE_LAMBDA {
        const int firstCluster = std::max(first, lowest) / Lanes, length = std::max(batchesFor(last) - firstCluster, 0);
        if (RARELY(room.size() < count + length + Lanes))
            room.resize(2 * (count + length + Lanes));
        for (int k = 0; k < length; k += Lanes)
            (lanes + (firstCluster + k)).store_unaligned(&room[count + k]);
        count += length;
    });
    return {room.data(), room.data() + count};
}

void SpatialOrder::listEverything(int numParticles) {
    particles.resize(numParticles);
    std::iota(particles.begin(), particles.end(), 0);
    sites = particles;
    candidates.resize(1);
    candidates[0].fill(1, [&](const auto& add) {
        for (int cluster = 0; cluster < batchesFor(numParticles); cluster++)
            add(0, cluster);
    });
}

size_t SpatialOrder::bytes() const {
    size_t total = cells.bytes() + positions.bytes() + totalBytes(particles, sites, seenBy);
    if (listed)
        total += bytesOf(listed->structure.positions);
    for (const Table<int>& block : candidates)
        total += block.bytes();
    return total;
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
