// The real-space force on each site, and the potential that its permanent moments feel.
#include "electrostatics/Pairs.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

using namespace Wide;

template <int NUM_SETS, bool Mutual>
Scalar::SiteSum RealSpace::sumForces(int sorted, const Row& row, Scalar::Matrix* virial) const {
    using Physics = Induction<NUM_SETS, Mutual>;
    const Pairs pairs(*this, sorted);
    const auto inducedOf = [&](const Pairs::Batch& batch) INLINE_LAMBDA {
        typename Physics::Vectors dipoles;
        FOR_EACH_SET (set)
            dipoles.of[set] = pairs.dipoleOf(batch, set);
        return dipoles;
    };
    Multipole own = pairs.ownMoments();
    typename Physics::Vectors ownInduced;
    FOR_EACH_SET (set)
        ownInduced.of[set] = pairs.ownDipole(set);
    auto merged = Physics::merge(own, ownInduced);

    Scalar::SiteSum total{};
    SiteSum sum = {zeroPotential(), zero3()};
    Matrix work = zeroMatrix(); // the sum of force r^T
    const auto keep = [&](SiteSum next, real3 r) INLINE_LAMBDA {
        if (virial != nullptr)
            work = addProduct(work, next.force - sum.force, r);
        sum = next;
    };
    const auto addNear = [&](int k, const Pairs::Batch& batch, const NearRadial& parts) INLINE_LAMBDA {
        keep(Physics::addNearPair(sum, own, ownInduced, pairs.momentsOf(batch), inducedOf(batch), batch.r, parts,
                                  row.scalesOf(k)),
             batch.r);
    };
    const auto addFar = [&](int /*index*/, const Pairs::Batch& batch, const Radial& radial) INLINE_LAMBDA {
        auto other = Physics::merge(pairs.momentsOf(batch), inducedOf(batch));
        keep(Physics::addFarPair(sum, merged, other, batch.r, radial), batch.r);
    };
    pairs.sumRow<NUM_RADIAL - 1>(row, addNear, addFar, [&]() INLINE_LAMBDA {
        total += sumLanes(std::exchange(sum, {zeroPotential(), zero3()}));
        if (virial != nullptr)
            *virial = Scalar::addMatrix(*virial, -0.5, sumLanes(std::exchange(work, zeroMatrix())));
    });
    return total;
}

void RealSpace::computeSums(const Moments& moments, const Sets& dipoles, bool isMutual, SiteSums& results) {
    pack(&moments, dipoles, dipoles.size());
    const auto sum = dipoles.size() == 1
                         ? (isMutual ? &RealSpace::sumForces<1, true> : &RealSpace::sumForces<1, false>)
                         : (isMutual ? &RealSpace::sumForces<2, true> : &RealSpace::sumForces<2, false>);
    std::vector<Scalar::Matrix> virials(results.wantVirial ? sites.size() / BlockSites + 1 : 0);
    rows.forEachRow("pairForces", PairLists::NearAndFar, [&](int sorted, const Row& row) {
        results.sums[sorted] = (this->*sum)(sorted, row, results.wantVirial ? &virials[sorted / BlockSites] : nullptr);
    });
    results.virial = {};
    for (const Scalar::Matrix& ofBlock : virials)
        results.virial += ofBlock;
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
