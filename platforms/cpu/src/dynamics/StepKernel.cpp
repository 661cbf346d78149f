#include "electrostatics/MultipoleSites.h"
#include "evaluation/EngineKernel.h"
#include "neighbors/PairLists.h"
#include "openmmapi/src/dynamics/HostStepKernel.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

using namespace Wide;

#define SURROGATE_ORDER SurrogateOrder
#define SURROGATE_CORE SurrogateCore
#include "physics/models/surrogate.h"

class Multipoles : public HostStepKernel::FrozenMultipoles {
public:
    // Every pair within the range is a near one, so that none is left to the loop over all others without a box.
    Multipoles(ThreadTeam& team, const MultipoleModel& model)
        : team(team), sites(team, model),
          lists(team, sites.order, model.scaledPairs,
                std::vector<PairRange>(sites.size(), {model.boundary.cutoff, 1.0}), false),
          shares(sites.size(), sites.model.listReceivers()), dipolesAndCharges(sites.size() + 1),
          quadrupoles(dipolesAndCharges), remainders(dipolesAndCharges) {}

    void addForces(OpenMM::ContextImpl& context, const MultipoleControls& controls) override {
        const ThreadTeam::Region region(team);
        sites.prepare({context, sites.model.boundary.periodic}, controls, Purpose::Forces);
        team.forEach("packSurrogate", sites.size(), [&](int sorted) {
            const auto& [charge, dipole, q] = sites.moments[sorted];
            dipolesAndCharges[sorted] = toQuad(dipole, charge);
            quadrupoles[sorted] = toQuad({q.xx, q.xy, q.xz}, q.yy);
            remainders[sorted] = toQuad({q.yz, q.zz, 0.0});
        });
        lists.build([](int /*first*/, int /*second*/, double /*r2*/, const Scalar::Scales& /*scales*/) {});
        lists.forEachRow("surrogatePairs", PairLists::NearOnly, [&](int sorted, const Row& row) {
            const Scalar::SiteSum sum = sumRow(sorted, row);
            const Vector torque = Scalar::torqueOn(sites.moments[sorted], sum.potential);
            sites.shareOut(sorted, sum.force * CoulombConstant, torque * CoulombConstant, shares);
        });
        ForceLimit limit;
        shares.addToContext(team, context, limit, MultipoleForceName, *sites.structure);
    }

private:
    static INLINE Multipole unpack(real4 low, real4 q, real4 rest) {
        return {low.w, low.xyz(), {q.x, q.y, q.z, q.w, rest.x, rest.y}};
    }

    Scalar::SiteSum sumRow(int sorted, const Row& row) const {
        const Origin origin(sites.order.getPositions(), sorted);
        const Real inverseRange = static_cast<float>(1 / sites.model.boundary.cutoff);
        Multipole own =
            unpack(broadcast(dipolesAndCharges[sorted]), broadcast(quadrupoles[sorted]), broadcast(remainders[sorted]));
        SiteSum sum = zeroSiteSum();
        for (int batch = 0; batch < row.numNear; batch++) {
            const int* others = row.near + static_cast<ptrdiff_t>(batch) * Lanes;
            real3 r = origin.toSites(others);
            Multipole other = unpack(gather(dipolesAndCharges.data(), others), gather(quadrupoles.data(), others),
                                     gather(remainders.data(), others));
            Source source =
                multipoleSource(other, r, surrogateRadial(dot(r, r), inverseRange, row.scalesOf(batch).permanent));
            sum = {addPotential(sum.potential, source, r), addMultipoleForce(sum.force, own, source, r), 0};
        }
        return sumLanes(sum);
    }

    ThreadTeam& team;
    MultipoleSites sites;
    PairLists lists;
    ForceShares shares;
    std::vector<Quad> dipolesAndCharges, quadrupoles, remainders;
};

class StepKernel : public HostStepKernel {
public:
    StepKernel(const OpenMM::Platform& platform, OpenMM::ContextImpl& context)
        : HostStepKernel(platform, context), team(ThreadTeam::of(context)),
          isConstrained(context.getSystem().getNumConstraints() > 0) {}

    void replay(Substeps /*substeps*/, const std::function<void()>& innerSteps) override { runBackToBack(innerSteps); }

    // Waking a large pool takes longer than a kick. But OpenMM needs the pool for constraints.
    void runBackToBack(const std::function<void()>& calls) override {
        if (isConstrained)
            return calls();
        const ThreadTeam::Region region(*team);
        calls();
    }

private:
    void forEachChunk(const char* stage, int count, const Chunk& work) override {
        const ThreadTeam::Region region(*team);
        team->run(stage, count, ThreadTeam::Grain, [&](int begin, int end, int /*thread*/) { work(begin, end); });
    }
    std::unique_ptr<FrozenMultipoles> createMultipoles(const MultipoleModel& model) override {
        return std::make_unique<Multipoles>(*team, model);
    }

    std::shared_ptr<ThreadTeam> team;
    bool isConstrained;
};

} // namespace

PolarKernel* createStepKernel(const OpenMM::Platform& platform, OpenMM::ContextImpl& context) {
    return new StepKernel(platform, context);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
