#include "electrostatics/MultipoleQueries.h"
#include "evaluation/EngineKernel.h"
#include "mesh/Mesh.h"

using namespace OpenMM;

namespace OpenMMPolar {

namespace {

class MultipoleKernel : public EngineKernel<CalcPolarizableMultipoleForceKernel, MultipoleEngine> {
public:
    using EngineKernel::EngineKernel;

    void setControls(const MultipoleControls& newControls) override { controls = newControls; }

    double execute(ContextImpl& /*context*/, bool includeForces, bool includeEnergy) override {
        device().guard("starting the multipole force", [&] {
            controlledEngine().start({includeEnergy, includeForces});
        });
        return stages->finishLater("solving for the induced dipoles", [this] { return engine->finish(statistics); });
    }

    void getDipoles(ContextImpl& /*context*/, std::vector<Vec3>& permanent, std::vector<Vec3>& induced) override {
        std::tie(permanent, induced) = query("finding the dipoles", [&] { return queries().getDipoles(); });
    }

    void getElectrostaticPotential(ContextImpl& /*context*/, const std::vector<Vec3>& points,
                                   std::vector<double>& potential) override {
        potential = query("computing the potential", [&] { return queries().getPotential(points); });
    }

    double getEnergy(ContextImpl& /*context*/) override {
        return query("computing the multipole energy", [&] { return queries().getEnergy(); });
    }

    Vec3 getSystemDipole(ContextImpl& /*context*/) override {
        return query("summing the dipoles", [&] { return queries().getSystemDipole(); });
    }

    double evaluateEnergy(ContextImpl& /*context*/, const GivenSources& sources) override {
        return query("splitting the energy", [&] { return queries().evaluateEnergy(sources); });
    }

    std::vector<Vec3> evaluateField(ContextImpl& /*context*/, const GivenSources& sources,
                                    const std::vector<int>& particles) override {
        return query("computing the field", [&] { return queries().evaluateField(sources, particles); });
    }

    Matrix3 getVirial(ContextImpl& /*context*/) override {
        return query("computing the multipole virial", [&] { return queries().getVirial(); });
    }

    double getDerivative(ContextImpl& /*context*/, int index) override {
        return query("differentiating the multipole energy", [&] { return queries().getDerivative(index); });
    }

    std::array<int, 3> getPmeGrid() const override { return legalGrid(device().context(), model.grid); }

    SolverStatistics getSolverStatistics() const override {
        device().requireNotLost();
        return statistics;
    }

private:
    MultipoleEngine& controlledEngine() {
        readyEngine().setControls(controls);
        engine->setInstant(instantOf(*device().context().getContextImpl()));
        return *engine;
    }

    MultipoleQueries queries() { return {controlledEngine(), statistics}; }

    MultipoleControls controls;
    SolverStatistics statistics;
};

} // namespace

PolarKernel* createKernel(ForceEntry<PolarizableMultipoleForce> /*entry*/, const Platform& platform,
                          std::shared_ptr<SharedStages> stages) {
    return new MultipoleKernel(platform, std::move(stages));
}

} // namespace OpenMMPolar
