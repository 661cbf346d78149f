#include "CommonKernels.h"
#include "electrostatics/MultipoleQueries.h"
#include "openmm/KernelFactory.h"
#include "openmmapi/src/core/PolarKernel.h"
#include "pairs/VdwEngine.h"

using namespace OpenMM;

namespace OpenMMPolar {

namespace {

/// Without a cutoff, the pairs of one atom are the smallest unit of work. More would make a launch too long.
constexpr int MaxParticlesWithoutCutoff = 250000;

/**
 * The part of a kernel that is the same for both forces: it keeps an engine that suits the model and the box.
 * Nothing is allocated before the first evaluation, because OpenMM never frees a Context whose creation fails.
 */
template <class Interface, class Engine>
class CommonKernel : public Interface {
public:
    using Model = typename Engine::Model;

    CommonKernel(const Platform& platform, std::shared_ptr<SharedStages> stages)
        : Interface(Interface::Name(), platform), stages(std::move(stages)) {}
    CommonKernel(const CommonKernel&) = delete;
    CommonKernel& operator=(const CommonKernel&) = delete;
    ~CommonKernel() override {
        const auto selected = device().backend().select();
        device().probe();
        engine.reset();
        stages.reset();
    }

    void setModel(const Model& newModel) override {
        if (!Engine::isPeriodic(newModel) && device().numAtoms() > MaxParticlesWithoutCutoff)
            throw OpenMMException("openmm-polar: NoCutoff handles at most " +
                                  std::to_string(MaxParticlesWithoutCutoff) +
                                  " particles on a GPU, and the System has " + std::to_string(device().numAtoms()) +
                                  ". Use a periodic box with a cutoff.");
        device().guard("taking the parameters", [&] {
            Model copy = newModel;
            suitEngine(copy, Engine::variantOf(copy));
            for (const std::string& parameter : Engine::derivativesOf(copy))
                device().context().addEnergyParameterDerivative(parameter);
            model = std::move(copy);
            isUploaded = false;
        });
    }

    DeviceReport getDeviceReport() override {
        return query("describing the device", [&] { return device().report(); });
    }
    void setProfiling(bool enabled) override { device().setProfiling(enabled); }
    bool probeDevice() noexcept override { return device().probe(); }
    void abandon(ContextImpl& context) noexcept override { device().backend().abandon(context); }

protected:
    Device& device() const { return stages->device; }

    /** Runs work on the device outside OpenMM's evaluations, and returns its result. */
    template <class Work>
    auto query(const char* stage, Work work) {
        decltype(work()) result{};
        device().guard(stage, [&] {
            stages->reset();
            result = work();
        });
        return result;
    }

    Engine& readyEngine() {
        if (stages->order(Engine::isPeriodic(model)).shape() > shape)
            suitEngine(model, variant);
        if (!isUploaded)
            engine->upload(model);
        isUploaded = true;
        return *engine;
    }

    std::shared_ptr<SharedStages> stages;
    std::unique_ptr<Engine> engine;
    Model model;

private:
    void suitEngine(const Model& newModel, const Defines& newVariant) {
        const BoxShape newShape = stages->order(Engine::isPeriodic(newModel)).shape();
        if (engine && newVariant == variant && newShape <= shape)
            return;
        Defines defines = boxDefines(newShape);
        defines.insert(newVariant.begin(), newVariant.end());
        auto created = std::make_unique<Engine>(*stages, newModel, defines);
        device().requireMemory();
        engine = std::move(created);
        variant = newVariant;
        shape = newShape;
        isUploaded = false;
    }

    Defines variant;
    BoxShape shape = BoxShape::None;
    bool isUploaded = false;
};

class CommonMultipoleKernel : public CommonKernel<CalcPolarizableMultipoleForceKernel, MultipoleEngine> {
public:
    using CommonKernel::CommonKernel;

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

    EnergyComponents getEnergyComponents(ContextImpl& /*context*/) override {
        return query("splitting the energy", [&] { return queries().getEnergyComponents(); });
    }

    Vec3 getSystemDipole(ContextImpl& /*context*/) override {
        return query("summing the dipoles", [&] { return queries().getSystemDipole(); });
    }

    std::vector<Vec3> getElectricField(ContextImpl& /*context*/, const std::vector<int>& particles,
                                       const std::vector<int>& excludedSources) override {
        return query("computing the field", [&] { return queries().getElectricField(particles, excludedSources); });
    }

    Matrix3 getVirial(ContextImpl& /*context*/) override {
        return query("computing the multipole virial", [&] { return queries().getVirial(); });
    }

    double getDerivative(ContextImpl& /*context*/, int index) override {
        return query("differentiating the multipole energy", [&] { return queries().getDerivative(index); });
    }

    std::array<int, 3> getPmeGrid() const override { return legalGrid(device().context(), model); }

    SolverStatistics getSolverStatistics() const override {
        device().requireNotLost();
        return statistics;
    }

private:
    MultipoleEngine& controlledEngine() {
        readyEngine().setControls(controls);
        return *engine;
    }

    MultipoleQueries queries() { return {controlledEngine(), statistics}; }

    MultipoleControls controls;
    SolverStatistics statistics;
};

class CommonVdwKernel : public CommonKernel<CalcBufferedVdwForceKernel, VdwEngine> {
public:
    using CommonKernel::CommonKernel;

    double execute(ContextImpl& /*context*/, bool includeForces, bool includeEnergy, double lambda) override {
        device().guard("starting the vdW force", [&] { readyEngine().start({includeEnergy, includeForces}, lambda); });
        return stages->finishLater("computing the vdW force", [this] { return engine->finish(); });
    }

    Matrix3 getVirial(ContextImpl& /*context*/, double lambda) override {
        return query("computing the vdW virial", [&] { return readyEngine().getVirial(lambda); });
    }

    double getLambdaDerivative(ContextImpl& /*context*/, double lambda) override {
        return query("differentiating the vdW energy", [&] { return readyEngine().getDerivative(lambda); });
    }
};

class CommonKernelFactory : public KernelFactory {
public:
    CommonKernelFactory(DeviceFinder findDevice, BackendFactory createBackend)
        : findDevice(findDevice), createBackend(createBackend) {}

    KernelImpl* createKernelImpl(std::string name, const Platform& platform, ContextImpl& context) const override {
        auto stages = SharedStages::of(findDevice(context), createBackend);
        if (name == CalcPolarizableMultipoleForceKernel::Name())
            return new CommonMultipoleKernel(platform, std::move(stages));
        return new CommonVdwKernel(platform, std::move(stages));
    }

private:
    DeviceFinder findDevice;
    BackendFactory createBackend;
};

} // namespace

void registerCommonKernels(const std::string& platformName, DeviceFinder findDevice, BackendFactory createBackend) {
    for (int i = 0; i < Platform::getNumPlatforms(); i++) {
        Platform& platform = Platform::getPlatform(i);
        if (platform.getName() != platformName)
            continue;
        for (const std::string& name :
             {CalcPolarizableMultipoleForceKernel::Name(), CalcBufferedVdwForceKernel::Name()})
            platform.registerKernelFactory(name, new CommonKernelFactory(findDevice, createBackend));
    }
}

} // namespace OpenMMPolar
