#include "pairs/VdwEngine.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

using namespace Wide;

/// Pairs further apart than this many sigma count as this far, which keeps the powers within single precision.
constexpr float MaxReducedDistance = 1e3F;

/** The members of Buffering, for all lanes. */
constexpr Quad pack(const BufferingConstants& constants) {
    return {static_cast<float>(constants.delta), static_cast<float>(constants.gamma),
            static_cast<float>(constants.numerator()), static_cast<float>(1 + constants.gamma)};
}

/** The pair function of one site; see PairSum. SOFTCORE also covers scale factors and other buffering constants. */
template <bool LENNARD_JONES, bool SOFTCORE>
struct VdwFunction {
#include "physics/models/vdw.h"

    static constexpr bool HasSoftCore = SOFTCORE;
    struct Pair {
        real inverseSigma, strength;
        Mask isAlchemical;
    };

    INLINE Pair describe(const int* others) const {
        real4 parameters = loadQuads([&](int lane) { return pairRow + 2 * size_t{types[unsigned(others[lane])]}; });
        Pair pair = {parameters.x, parameters.y, Mask(false)};
        if (SOFTCORE) {
            real4 other = gather(modifiers, others);
            pair.strength *= own.x * other.x;
            pair.isAlchemical = (own.y + other.y > 0) & (own.y + other.y < tooAlchemical);
        }
        return pair;
    }

    INLINE PairTerm term(Pair pair, real distance, real inverseR, real eta) const {
        constexpr Quad Halgrens = pack({});
        const Quad b = SOFTCORE ? buffering : Halgrens;
        return vdwTerm(distance, min(pair.inverseSigma, MaxReducedDistance * inverseR), pair.strength, eta,
                       {b.x, b.y, b.z, b.w});
    }

    const float* pairRow;
    const unsigned* types;
    const Quad* modifiers;
    Quad own, buffering;
    float tooAlchemical; ///< the number of alchemical sites from which a pair is left alone again
};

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
    : model(model), shares(static_cast<int>(model.sites.size()), model.listReceivers()), team(team),
      isModified(model.alchemicalMethod != BufferedVdwForce::None || !model.buffering.isHalgrens() ||
                 !model.scaledPairs.empty() ||
                 std::any_of(model.sites.begin(), model.sites.end(), [](const VdwSite& s) { return s.scale != 1.0; })),
      pairTable(tabulatePairs(model)), types(model.sites.size() + 1, model.numTypes), modifiers(types.size()),
      pairSum(team, model.boundary, model.exclusions, model.scaledPairs) {}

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
    pairSum.place(*placed, useSkin, purpose);
    const bool hasAlchemy = model.alchemicalMethod != BufferedVdwForce::None;
    team.forEach("sortVdwSites", numSites, [&](int sorted) {
        const VdwSite& parameters = model.sites[pairSum.getOrder().particleOf(sorted)];
        types[sorted] = parameters.type;
        modifiers[sorted] = toQuad({parameters.scale, hasAlchemy && parameters.isAlchemical ? 1.0 : 0.0, 0.0});
    });
}

template <bool LennardJones, bool Modified>
VdwEngine::Totals VdwEngine::sumPairs(const PairSum::Request& request) {
    const Quad buffering = pack(model.buffering);
    const auto functionOf = [&](int sorted) {
        return VdwFunction<LennardJones, Modified>{
            &pairTable[2 * static_cast<size_t>(types[sorted]) * (model.numTypes + 1)],
            types.data(),
            modifiers.data(),
            modifiers[sorted],
            buffering,
            model.alchemicalMethod == BufferedVdwForce::Decouple ? 2.0F : 3.0F};
    };
    return pairSum.sum("vdwPairs", request, functionOf, [&](int particle, const Totals& totals) {
        if (!std::isfinite(totals.energy) || (model.wantsLambdaDerivative && !std::isfinite(totals.byLambda)) ||
            (request.wantVirial && !isFinite(totals.virial)))
            failForceOverflow(VdwForceName, request.structure, particle);
    });
}

VdwEngine::Totals VdwEngine::evaluate(const Structure& structure, const SoftCore& softCore, bool useSkin,
                                      Purpose purpose, bool wantVirial) {
    checkPositions(team, structure);
    placeSites(structure, useSkin, purpose);

    const auto sum = model.potential == BufferedVdwForce::LennardJones
                         ? (isModified ? &VdwEngine::sumPairs<true, true> : &VdwEngine::sumPairs<true, false>)
                         : (isModified ? &VdwEngine::sumPairs<false, true> : &VdwEngine::sumPairs<false, false>);
    const Totals totals = (this->*sum)({VdwForceName, structure, softCore, wantVirial});
    team.forEach("shareVdwForces", static_cast<int>(model.sites.size()), [&](int particle) {
        const Vector force = pairSum.forceOn(particle);
        const double reduction = model.sites[particle].reduction;
        shares.shares[2 * static_cast<size_t>(particle)] = force * reduction;
        shares.shares[2 * static_cast<size_t>(particle) + 1] = force * (1 - reduction);
    });
    return totals;
}

size_t VdwEngine::bytes() const {
    return shares.bytes() + pairSum.bytes() + totalBytes(pairTable, types, modifiers) +
           (placed ? bytesOf(placed->positions) : 0);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
