#ifndef OPENMMPOLAR_COMMON_ENGINEKERNEL_H_
#define OPENMMPOLAR_COMMON_ENGINEKERNEL_H_

#include "evaluation/ParticleKinds.h"
#include "evaluation/SharedStages.h"
#include "openmmapi/src/forces/KernelFactory.h"

namespace OpenMMPolar {

// Each is defined beside the kernel that it creates.
#define POLAR_DECLARE_KERNEL(Force)                                                                                    \
    PolarKernel* createKernel(ForceEntry<Force> entry, const OpenMM::Platform& platform,                               \
                              std::shared_ptr<SharedStages> stages);
POLAR_FOR_EACH_FORCE(POLAR_DECLARE_KERNEL)

/// Without a cutoff, the pairs of one atom are the smallest unit of work. More would make a launch too long.
constexpr int MaxParticlesWithoutCutoff = 250000;

/**
 * The part of a kernel that is the same for all forces: it keeps an engine that suits the model and the box.
 * Nothing is allocated before the first evaluation, because OpenMM never frees a Context whose creation fails.
 */
template <class Interface, class Engine>
class EngineKernel : public Interface {
public:
    using Model = typename Engine::Model;

    EngineKernel(const OpenMM::Platform& platform, std::shared_ptr<SharedStages> stages)
        : Interface(Interface::Name(), platform), stages(std::move(stages)), isLinked(device().backend().isLinked()) {}
    EngineKernel(const EngineKernel&) = delete;
    EngineKernel& operator=(const EngineKernel&) = delete;
    ~EngineKernel() override {
        const auto selected = device().backend().select();
        device().probe();
        engine.reset();
        stages.reset();
    }

    void setModel(const Model& newModel) override {
        if (!newModel.boundary.periodic && device().numAtoms() > MaxParticlesWithoutCutoff)
            throw OpenMM::OpenMMException("openmm-polar: NoCutoff handles at most " +
                                          std::to_string(MaxParticlesWithoutCutoff) +
                                          " particles on a GPU, and the System has " +
                                          std::to_string(device().numAtoms()) + ". Use a periodic box with a cutoff.");
        device().guard("taking the parameters", [&] {
            Model copy = newModel;
            suitEngine(copy, Engine::variantOf(copy));
            for (const std::string& parameter : Engine::derivativesOf(copy))
                device().context().addEnergyParameterDerivative(parameter);
            model = std::move(copy);
            isUploaded = false;
            describeParticles();
        });
    }

    DeviceReport getDeviceReport() override {
        return query("describing the device", [&] { return device().report(); });
    }
    void setProfiling(bool enabled) override { device().setProfiling(enabled); }
    bool holdsLargeForces() const override { return false; }
    bool mayBeInner(OpenMM::ContextImpl& /*context*/) const override { return isLinked; }
    void addDerivative(OpenMM::ContextImpl& /*context*/, const std::string& name, double value) override {
        device().context().getEnergyParamDerivWorkspace()[name] += value;
    }
    bool probeDevice() noexcept override { return device().probe(); }
    void abandon(OpenMM::ContextImpl& context) noexcept override { device().backend().abandon(context); }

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
        if (stages->order(model.boundary.periodic).shape() > shape)
            suitEngine(model, variant);
        if (!isUploaded)
            engine->upload(model);
        isUploaded = true;
        return *engine;
    }

    std::shared_ptr<SharedStages> stages;
    std::unique_ptr<Engine> engine;
    Model model;

    /** See ParticleKinds. */
    virtual ParticleKinds::Hashes hashParticles() const = 0;

private:
    void describeParticles() {
        if (kinds == nullptr) {
            kinds = new ParticleKinds;
            device().context().addForce(kinds); // OpenMM owns it.
            kinds->hashes = hashParticles();
        } else if (ParticleKinds::Hashes hashes = hashParticles(); hashes != kinds->hashes) {
            kinds->hashes = std::move(hashes);
            device().context().invalidateMolecules(kinds);
        }
    }

    void suitEngine(const Model& newModel, const Defines& newVariant) {
        const BoxShape newShape = stages->order(newModel.boundary.periodic).shape();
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

    const bool isLinked;
    ParticleKinds* kinds = nullptr;
    Defines variant;
    BoxShape shape = BoxShape::None;
    bool isUploaded = false;
};

} // namespace OpenMMPolar

#endif
