#include "pairs/VdwEngine.h"
#include "runtime/Wide.h"

#define TAPER_START REAL(0.9)

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

using namespace Wide;

template <bool LENNARD_JONES, bool SOFTCORE>
struct VdwPhysics {
#include "physics/models/vdw.h"
};

/// Pairs further apart than this many sigma count as this far, which keeps the powers within single precision.
constexpr float MaxReducedDistance = 1e3F;

/** Each site's force goes to its particle and to the parent. */
std::vector<int> listReceivers(const VdwModel& model) {
    std::vector<int> receivers;
    for (size_t particle = 0; particle < model.sites.size(); particle++) {
        const VdwSite& site = model.sites[particle];
        receivers.insert(receivers.end(), {static_cast<int>(particle), site.reduction == 1.0 ? -1 : site.parent});
    }
    return receivers;
}

std::vector<float> tabulatePairs(const VdwModel& model) {
    std::vector<float> table;
    for (size_t k = 0; k < model.pairParameters.size(); k++) {
        const VdwPairParameters& pair = model.pairParameters[k];
        table.insert(table.end(), {static_cast<float>(1 / pair.sigma), static_cast<float>(pair.epsilon)});
        if ((k + 1) % model.numTypes == 0)
            table.insert(table.end(), {1.0F, 0.0F});
    }
    table.resize(table.size() + 2); // an entry is loaded as a quad
    return table;
}

} // namespace

VdwEngine::VdwEngine(ThreadTeam& team, const VdwModel& model)
    : model(model), shares(static_cast<int>(model.sites.size()), listReceivers(model)), team(team),
      isModified(model.alchemicalMethod != BufferedVdwForce::None ||
                 std::any_of(model.sites.begin(), model.sites.end(), [](const VdwSite& s) { return s.scale != 1.0; })),
      pairTable(tabulatePairs(model)), types(model.sites.size() + 1, model.numTypes), modifiers(types.size()),
      filters(team.size(), NeighborFilter(static_cast<int>(model.sites.size()))) {
    exclusions.fill(model.sites.size(), [&](const auto& add) {
        for (size_t particle = 0; particle < model.exclusions.size(); particle++)
            for (const int other : model.exclusions[particle])
                add(particle, other);
    });
}

VdwEngine::Softening VdwEngine::softeningAt(double lambda) const {
    // lambda^n and alpha (1 - lambda)^2
    const int n = model.softcorePower;
    const double alpha = model.potential == BufferedVdwForce::Buffered147 ? model.softcoreAlpha : 0.0;
    return {static_cast<float>(std::pow(lambda, n)), static_cast<float>(alpha * (1 - lambda) * (1 - lambda)),
            static_cast<float>(n == 0 ? 0.0 : n * std::pow(lambda, n - 1)),
            static_cast<float>(-2 * alpha * (1 - lambda))};
}

void VdwEngine::placeSites(const Structure& structure, bool useSkin, Purpose purpose) {
    const int numSites = static_cast<int>(model.sites.size());
    if (!placed)
        placed = structure;
    placed->box = structure.box;
    team.forEach("placeVdwSites", numSites, [&](int particle) {
        const VdwSite& site = model.sites[particle];
        const Vec3& position = structure.positions[particle];
        const Vector toParent = displacement(structure, position, structure.positions[site.parent]);
        placed->positions[particle] = position + toVec3(toParent * (1 - site.reduction));
    });
    order.update(team, *placed, model.boundary.cutoff, useSkin, purpose);
    const bool hasAlchemy = model.alchemicalMethod != BufferedVdwForce::None;
    team.forEach("sortVdwSites", numSites, [&](int sorted) {
        const VdwSite& parameters = model.sites[order.particleOf(sorted)];
        types[sorted] = parameters.type;
        modifiers[sorted] = toQuad({parameters.scale, hasAlchemy && parameters.isAlchemical ? 1.0 : 0.0, 0.0});
    });
}

Span<int> VdwEngine::findNeighbors(int sorted, NeighborFilter& filter) const {
    if (sorted + PrefetchDistance < order.numSites())
        __builtin_prefetch(exclusions[order.particleOf(sorted + PrefetchDistance)].begin());
    const auto toggleExcluded = [&] {
        filter.toggle(sorted);
        for (const int particle : exclusions[order.particleOf(sorted)])
            filter.toggle(order.sortedIndexOf(particle));
    };
    SiteList neighbors(filter.buffers[0]);
    toggleExcluded();
    if (model.boundary.periodic)
        filter.filter(
            order, sorted, [](int /*cluster*/, Real /*r2*/) { return 0U; },
            [&](int cluster, unsigned bits, unsigned /*marks*/) { neighbors.addLanes(cluster, bits); });
    else
        filter.addAll(neighbors);
    toggleExcluded();
    return neighbors.finish(order.paddingIndex());
}

/** A batch of pairs. */
struct VdwEngine::Batch {
    real3 r;
    real distance, inverseR, inverseSigma, epsilon;
    real strength, eta; ///< 1 and 0, unless the pair is alchemical
    Mask isAlchemical;
};

template <bool Modified>
INLINE void VdwEngine::loadBatches(int sorted, const int* others, int count, const Request& request,
                                   Batch* batches) const {
    const Origin origin(order.getPositions(), sorted);
    const float* pairRow = &pairTable[2 * static_cast<size_t>(types[sorted]) * (model.numTypes + 1)];
    const unsigned* typeOfSite = types.data();
    const real4 own = broadcast(modifiers[sorted]);
    // The number of alchemical sites from which a pair is left alone again.
    const real tooAlchemical = model.alchemicalMethod == BufferedVdwForce::Decouple ? 2 : 3;
    for (Batch* b = batches; b < batches + count; b++, others += Lanes) {
        const real4 pair =
            loadQuads([&](int lane) { return pairRow + 2 * size_t{typeOfSite[unsigned(others[lane])]}; });
        b->r = origin.toSites(others);
        b->inverseSigma = pair.x;
        real r2 = dot(b->r, b->r), epsilon = pair.y, strength = 1, eta = 0;
        if (Modified) {
            const real4 other = gather(modifiers.data(), others);
            epsilon *= own.x * other.x;
            b->isAlchemical = (own.y + other.y > 0) & (own.y + other.y < tooAlchemical);
            b->strength = strength = select(b->isAlchemical, real(request.softening.strength), strength);
            b->eta = eta = select(b->isAlchemical, real(request.softening.eta), eta);
        }
        if (const Mask touches = r2 < REAL(MinSeparation * MinSeparation); __builtin_expect(any(touches), 0)) {
            const Mask isHard = touches & (eta == 0);
            forEachLane(isHard & (epsilon * strength != 0), [&](int lane) {
                const int first = order.particleOf(sorted), second = order.particleOf(others[lane]);
                failCoincidentSites(VdwForceName, request.structure, std::min(first, second), std::max(first, second));
            });
            epsilon = select(isHard, REAL(0), epsilon);
            r2 = select(isHard, REAL(1), max(r2, REAL(1e-30)));
        }
        b->epsilon = epsilon;
        b->distance = r2;
    }
    for (Batch* b = batches; b < batches + count; b++) {
        b->distance = sqrt(b->distance);
        b->inverseR = 1 / b->distance;
        b->inverseSigma = min(b->inverseSigma, MaxReducedDistance * b->inverseR);
    }
}

template <bool LennardJones, bool Modified>
INLINE Vector VdwEngine::sumBatches(const Batch* batches, int count, const Request& request, Totals& totals) const {
    using Physics = VdwPhysics<LennardJones, Modified>;
    typename Physics::VdwTerm terms[RunLength];
    for (int k = 0; k < count; k++) {
        const Batch& b = batches[k];
        terms[k] = Physics::vdwTerm(b.distance, b.inverseSigma, b.epsilon, Modified ? b.eta : 0);
    }
    const Softening& soft = request.softening;
    const real cutoff = static_cast<float>(model.boundary.cutoff);
    const bool periodic = model.boundary.periodic, wantVirial = request.wantVirial;
    real energy = 0, byLambda = 0;
    real3 force = zero3();
    Matrix work = zeroMatrix(); // the sum of force r^T
    for (int k = 0; k < count; k++) {
        const Batch& b = batches[k];
        auto term = periodic ? Physics::tapered(terms[k], b.distance, cutoff) : terms[k];
        if (Modified) {
            // A term that overflows counts for nothing where its factor is zero.
            const auto times = [](real value, float factor) { return factor == 0 ? real(0) : value * factor; };
            const real slope =
                times(term.energy, soft.strengthSlope) + times(term.bySoftening, soft.strength * soft.etaSlope);
            byLambda += select(b.isAlchemical, slope, REAL(0));
            term.energy = select(b.strength > 0, term.energy * b.strength, REAL(0));
            term.slope = select(b.strength > 0, term.slope * b.strength, REAL(0));
        }
        const real3 pairForce = b.r * b.inverseR * term.slope;
        energy += term.energy;
        force += pairForce;
        if (wantVirial)
            work = addProduct(work, pairForce, b.r);
    }
    const Quad sums = POLAR_ISA::sumLanes(force.x, force.y, force.z, energy);
    totals.energy += 0.5 * sums.w;
    if (Modified)
        totals.byLambda += 0.5 * POLAR_ISA::sumLanes(byLambda);
    if (wantVirial)
        totals.virial = Scalar::addMatrix(totals.virial, -0.5, sumLanes(work));
    return {sums.x, sums.y, sums.z};
}

template <bool LennardJones, bool Modified>
VdwEngine::Totals VdwEngine::sumPairs(int sorted, Span<int> neighbors, const Request& request) {
    Totals totals{};
    Vector total{};
    Batch batches[RunLength];
    for (int first = 0; first < neighbors.size(); first += RunLength * Lanes) {
        const int count = std::min(RunLength, (neighbors.size() - first) / Lanes);
        loadBatches<Modified>(sorted, neighbors.begin() + first, count, request, batches);
        total += sumBatches<LennardJones, Modified>(batches, count, request, totals);
    }
    const int particle = order.particleOf(sorted);
    if (!std::isfinite(totals.energy) || (model.wantsLambdaDerivative && !std::isfinite(totals.byLambda)) ||
        (request.wantVirial && !isFinite(totals.virial)))
        failForceOverflow(VdwForceName, request.structure, particle);
    const double reduction = model.sites[particle].reduction;
    shares.shares[2 * static_cast<size_t>(particle)] = total * reduction;
    shares.shares[2 * static_cast<size_t>(particle) + 1] = total * (1 - reduction);
    return totals;
}

VdwEngine::Totals VdwEngine::evaluate(const Structure& structure, double lambda, bool useSkin, Purpose purpose,
                                      bool wantVirial) {
    checkPositions(team, structure);
    placeSites(structure, useSkin, purpose);
    const Request request = {structure, softeningAt(lambda), wantVirial};
    const auto sum = model.potential == BufferedVdwForce::LennardJones
                         ? (isModified ? &VdwEngine::sumPairs<true, true> : &VdwEngine::sumPairs<true, false>)
                         : (isModified ? &VdwEngine::sumPairs<false, true> : &VdwEngine::sumPairs<false, false>);
    return team.sumChunks<Totals>("vdwPairs", order.numSites(), BlockSites, [&](int begin, int end, int thread) {
        Totals totals{};
        for (int sorted = begin; sorted < end; sorted++)
            totals += (this->*sum)(sorted, findNeighbors(sorted, filters[thread]), request);
        return totals;
    });
}

size_t VdwEngine::bytes() const {
    return shares.bytes() + exclusions.bytes() + order.bytes() + filters.size() * filters[0].bytes() +
           totalBytes(pairTable, types, modifiers) + (placed ? bytesOf(placed->positions) : 0);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
