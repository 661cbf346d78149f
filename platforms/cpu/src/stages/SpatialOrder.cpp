#include "SpatialOrder.h"
#include <limits>

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

/// In nm.
constexpr double Skin = 0.12;
/// Added to the range of the lists, in nm, to cover the rounding of positions and distances.
constexpr double Slack = 1e-4;

} // namespace

void SpatialOrder::update(Team& team, const Structure& structure, double cutoff, bool useSkin) {
    const int numParticles = static_cast<int>(structure.positions.size());
    const double skin = useSkin ? Skin : 0.0, range = cutoff + skin + Slack;
    if (!structure.periodic) {
        listEverything(numParticles);
    } else if (!listsHold(team, structure, range, skin)) {
        listed.range = -1.0;
        cells.sort(team, structure);
        particles = cells.particles();
        sites.resize(numParticles);
        team.forEach("numberSites", numParticles, [&](int site) { sites[particles[site]] = site; });
        listCandidates(team, range);
        listed.positions = structure.positions;
        listed.box = structure.box;
        listed.periodic = true;
        listed.range = range;
    }
    const auto& [a, b, c] = structure.box;
    const double reach = std::min(cutoff, 0.499999 * std::min({a[0], b[1], c[2]}));
    cutoff2 = structure.periodic ? static_cast<float>(reach * reach) : std::numeric_limits<float>::infinity();
    places.encode(team, structure, particles);
}

bool SpatialOrder::listsHold(Team& team, const Structure& structure, double range, double skin) const {
    if (range != listed.range || structure.box != listed.box)
        return false;
    return 0 == team.sum<int>("checkSkin", numSites(), [&](int& numMoved, int particle) {
        const Vec3 shift = structure.positions[particle] - listed.positions[particle];
        numMoved += shift.dot(shift) > 0.25 * skin * skin ? 1 : 0;
    });
}

void SpatialOrder::listCandidates(Team& team, double range) {
    candidates.resize((numSites() + BlockSites - 1) / BlockSites);
    seenBy.resize(team.size());
    for (std::vector<int>& lastSites : seenBy)
        lastSites.assign(batchesFor(numSites()), -1);
    team.run("listClusters", numSites(), BlockSites, [&](int begin, int end, int thread) {
        Table<int>& block = candidates[begin / BlockSites];
        int* lastSites = seenBy[thread].data();
        block.starts.resize(1);
        block.values.clear();
        for (int site = begin; site < end; site++) {
            cells.forEachRunNear(particles[site], range, [&](int first, int last) {
                for (int cluster = first / Lanes; cluster < batchesFor(last); cluster++)
                    if (std::exchange(lastSites[cluster], site) != site)
                        block.values.push_back(cluster);
            });
            block.starts.push_back(block.values.size());
        }
    });
}

void SpatialOrder::listEverything(int numParticles) {
    if (listed.range >= 0.0)
        return;
    particles.resize(numParticles);
    std::iota(particles.begin(), particles.end(), 0);
    sites = particles;
    candidates.resize(1);
    candidates[0].fill(1, [&](const auto& add) {
        for (int cluster = 0; cluster < batchesFor(numParticles); cluster++)
            add(0, cluster);
    });
    listed.range = std::numeric_limits<double>::infinity();
}

size_t SpatialOrder::bytes() const {
    size_t total = cells.bytes() + places.bytes() + totalBytes(listed.positions, particles, sites, seenBy);
    for (const Table<int>& block : candidates)
        total += block.bytes();
    return total;
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
