// The real-space force on each site, and the potential that its permanent moments feel.
#include "electrostatics/pairLoops/Pairs.h"

namespace OpenMMPolar::Cpu::POLAR_ISA::PairModels::POLAR_PAIR_MODEL {

namespace {

template <int NUM_SETS, bool Mutual>
Scalar::SiteSum sumForcesOf(const PairSources& sources, int sorted, const Row& row, Scalar::Matrix* virial) {
    using Model = Physics<NUM_SETS, Mutual>;
    const Pairs<Model> pairs(sources, sorted);
    const auto inducedOf = [&](const Batch& batch) INLINE_LAMBDA {
        typename Model::Vectors dipoles;
        FOR_EACH_SET (set)
            dipoles.of[set] = pairs.dipoleOf(batch, set);
        return dipoles;
    };
    Multipole own = pairs.ownMoments();
    typename Model::Vectors ownInduced;
    FOR_EACH_SET (set)
        ownInduced.of[set] = pairs.ownDipole(set);
    auto merged = Model::merge(own, ownInduced);

    Scalar::SiteSum total{};
    SiteSum sum = {zeroPotential(), zero3()};
    Matrix work = zeroMatrix(); // the sum of force r^T
    const auto keep = [&](SiteSum next, real3 r) INLINE_LAMBDA {
        if (virial != nullptr)
            work = addProduct(work, next.force - sum.force, r);
        sum = next;
    };
    const auto addNear = [&](int k, const Batch& batch, const auto& pair) INLINE_LAMBDA {
        keep(Model::addNearPair(sum, own, ownInduced, pairs.momentsOf(batch), inducedOf(batch), batch.r, pair.screening,
                                pair.damping, row.scalesOf(k)),
             batch.r);
    };
    const auto addFar = [&](int /*index*/, const Batch& batch, const Radial& radial) INLINE_LAMBDA {
        auto other = Model::merge(pairs.momentsOf(batch), inducedOf(batch));
        keep(Model::addFarPair(sum, merged, other, batch.r, radial), batch.r);
    };
    pairs.template sumRow<NUM_RADIAL - 1>(row, addNear, addFar, [&]() INLINE_LAMBDA {
        total += sumLanes(std::exchange(sum, {zeroPotential(), zero3()}));
        if (virial != nullptr)
            *virial = Scalar::addMatrix(*virial, -0.5, sumLanes(std::exchange(work, zeroMatrix())));
    });
    return total;
}

} // namespace

Scalar::SiteSum ModelLoops::sumForces(int sorted, const Row& row, size_t numSets, bool isMutual,
                                      Scalar::Matrix* virial) const {
    const auto sum = numSets == 1 ? (isMutual ? sumForcesOf<1, true> : sumForcesOf<1, false>)
                                  : (isMutual ? sumForcesOf<2, true> : sumForcesOf<2, false>);
    return sum(sources, sorted, row, virial);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA::PairModels::POLAR_PAIR_MODEL
