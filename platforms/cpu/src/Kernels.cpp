// The kernels that OpenMM calls. Each holds an engine for its current model.
#include "InstructionSets.h"
#include "electrostatics/MultipoleEngine.h"
#include "openmmapi/src/core/HostResults.h"
#include "pairs/VdwEngine.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

template <class Interface, class Engine>
class EngineKernel : public Interface {
public:
    EngineKernel(const OpenMM::Platform& platform, OpenMM::ContextImpl& context)
        : Interface(Interface::Name(), platform), team(ThreadTeam::of(context)) {
        team->memoryUsers[this] = [this] { return engine ? engine->bytes() : 0; };
    }
    ~EngineKernel() override { team->memoryUsers.erase(this); }
    EngineKernel(const EngineKernel&) = delete;
    EngineKernel& operator=(const EngineKernel&) = delete;

    DeviceReport getDeviceReport() override {
        DeviceReport report;
        report.compilerVersion = InstructionSetName;
        report.kernels = team->getProfile();
        for (const auto& [kernel, bytes] : team->memoryUsers)
            report.pluginMemory += static_cast<long long>(bytes());
        return report;
    }
    void setProfiling(bool enabled) override { team->setProfiling(enabled); }

protected:
    std::shared_ptr<ThreadTeam> team;
    std::unique_ptr<Engine> engine;
};

class MultipoleKernel : public EngineKernel<CalcPolarizableMultipoleForceKernel, MultipoleEngine> {
public:
    using EngineKernel::EngineKernel;

    void setModel(const MultipoleModel& model) override { engine = std::make_unique<MultipoleEngine>(*team, model); }
    void setControls(const MultipoleControls& newControls) override { controls = newControls; }

    double execute(OpenMM::ContextImpl& context, bool includeForces, bool /*includeEnergy*/) override {
        // This never takes over a query's solve, so that a query cannot change the trajectory.
        const ThreadTeam::Region region(*team);
        solve(context, readStructure(context), includeForces ? Purpose::Forces : Purpose::Query);
        const double energy = engine->computeEnergy();
        if (includeForces)
            engine->addForces(context);
        const std::vector<std::string>& names = engine->getModel().derivativeNames;
        for (size_t k = 0; k < names.size(); k++)
            addParameterDerivative(context, names[k], engine->computeDerivatives()[k]);
        return energy;
    }

    void getDipoles(OpenMM::ContextImpl& context, std::vector<Vec3>& permanent, std::vector<Vec3>& induced) override {
        const ThreadTeam::Region region(*team);
        solved(context).getDipoles(permanent, induced);
    }
    void getElectrostaticPotential(OpenMM::ContextImpl& context, const std::vector<Vec3>& points,
                                   std::vector<double>& potential) override {
        const ThreadTeam::Region region(*team);
        potential = solved(context).computePotential(points);
    }
    EnergyComponents getEnergyComponents(OpenMM::ContextImpl& context) override {
        const ThreadTeam::Region region(*team);
        return solved(context).computeEnergyComponents();
    }
    Vec3 getSystemDipole(OpenMM::ContextImpl& context) override {
        const ThreadTeam::Region region(*team);
        return solved(context).computeSystemDipole();
    }
    std::vector<Vec3> getElectricField(OpenMM::ContextImpl& context, const std::vector<int>& particles,
                                       const std::vector<int>& excludedSources) override {
        const ThreadTeam::Region region(*team);
        return solved(context).computeField(particles, excludedSources);
    }
    Matrix3 getVirial(OpenMM::ContextImpl& context) override {
        const ThreadTeam::Region region(*team);
        return toRows(solved(context).computeVirial());
    }
    double getDerivative(OpenMM::ContextImpl& context, int index) override {
        const ThreadTeam::Region region(*team);
        return solved(context).computeDerivatives()[index];
    }

    std::array<int, 3> getPmeGrid() const override { return engine->getGrid(); }
    SolverStatistics getSolverStatistics() const override { return statistics; }

private:
    Structure readStructure(OpenMM::ContextImpl& context) const { return {context, engine->getModel().usePme}; }

    void solve(OpenMM::ContextImpl& context, Structure structure, Purpose purpose) {
        SolverStatistics next = statistics;
        engine->solve(std::move(structure), controls, context.getTime(), purpose, next);
        next.totalSolves++;
        next.totalIterations += next.iterations;
        statistics = next;
    }

    /** The engine, with the last solve if that still holds, and otherwise a new one. */
    MultipoleEngine& solved(OpenMM::ContextImpl& context) {
        Structure structure = readStructure(context);
        if (!engine->hasSolved(structure, controls))
            solve(context, std::move(structure), Purpose::Query);
        return *engine;
    }

    MultipoleControls controls;
    SolverStatistics statistics;
};

class VdwKernel : public EngineKernel<CalcBufferedVdwForceKernel, VdwEngine> {
public:
    using EngineKernel::EngineKernel;

    void setModel(const VdwModel& model) override {
        engine = std::make_unique<VdwEngine>(*team, model);
        last.reset();
    }

    double execute(OpenMM::ContextImpl& context, bool includeForces, bool /*includeEnergy*/, double lambda) override {
        const ThreadTeam::Region region(*team);
        const VdwEngine::Totals totals =
            evaluate(context, lambda, includeForces ? Purpose::Forces : Purpose::Query, false);
        if (includeForces)
            engine->shares.addToContext(*team, context, VdwForceName, last->structure);
        if (engine->model.wantsLambdaDerivative)
            addParameterDerivative(context, BufferedVdwForce::Lambda(), totals.byLambda);
        return totals.energy;
    }

    Matrix3 getVirial(OpenMM::ContextImpl& context, double lambda) override {
        const ThreadTeam::Region region(*team);
        return toRows(evaluate(context, lambda, Purpose::Query, true).virial);
    }

    double getLambdaDerivative(OpenMM::ContextImpl& context, double lambda) override {
        const ThreadTeam::Region region(*team);
        if (last && last->lambda == lambda && last->structure == Structure(context, engine->model.periodic))
            return last->byLambda;
        return evaluate(context, lambda, Purpose::Query, false).byLambda;
    }

private:
    struct Evaluation {
        Structure structure;
        double lambda, byLambda;
    };

    /** Whether the multipoles beside this force make the results depend on the past anyway. */
    static bool mayUseSkin(const OpenMM::System& system) {
        for (int i = 0; i < system.getNumForces(); i++)
            if (const auto* force = dynamic_cast<const PolarizableMultipoleForce*>(&system.getForce(i)))
                return keepsHistory(force->getPolarizationType(), force->getUseDipolePredictor());
        return false;
    }

    VdwEngine::Totals evaluate(OpenMM::ContextImpl& context, double lambda, Purpose purpose, bool wantVirial) {
        Structure structure(context, engine->model.periodic);
        const VdwEngine::Totals totals =
            engine->evaluate(structure, lambda, mayUseSkin(context.getSystem()), purpose, wantVirial);
        last = {std::move(structure), lambda, totals.byLambda};
        return totals;
    }

    std::optional<Evaluation> last;
};

} // namespace

PolarKernel* createKernel(const std::string& name, const OpenMM::Platform& platform, OpenMM::ContextImpl& context) {
    if (name == CalcBufferedVdwForceKernel::Name())
        return new VdwKernel(platform, context);
    return new MultipoleKernel(platform, context);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
