#ifndef OPENMMPOLAR_TESTS_BARECONTEXT_H_
#define OPENMMPOLAR_TESTS_BARECONTEXT_H_

#include "Stages.h"
#include "openmm/Context.h"
#include "openmm/VerletIntegrator.h"
#include "openmm/internal/ContextImpl.h"
#include "openmm/internal/ForceImpl.h"

namespace StageTests {

/** A Context without forces, which holds a scene. It is a ForceImpl because only those may look inside a Context. */
class BareContext : private OpenMM::ForceImpl {
public:
    /** Later scenes must have the size of this one, and on a GPU the shape of its box. */
    BareContext(const Scene& scene, const std::string& platform, const std::map<std::string, std::string>& properties) {
        for (int particle = 0; particle < scene.size(); particle++)
            system.addParticle(1.0);
        if (scene.box)
            system.setDefaultPeriodicBoxVectors((*scene.box)[0], (*scene.box)[1], (*scene.box)[2]);
        context.emplace(system, integrator, OpenMM::Platform::getPlatformByName(platform), properties);
    }

    OpenMM::ContextImpl& impl() { return getContextImpl(*context); }

    void show(const Scene& scene) {
        if (scene.box)
            context->setPeriodicBoxVectors((*scene.box)[0], (*scene.box)[1], (*scene.box)[2]);
        context->setPositions(scene.positions);
    }

private:
    void initialize(OpenMM::ContextImpl& /*context*/) override {}
    const OpenMM::Force& getOwner() const override { throw OpenMM::OpenMMException("a BareContext has no Force"); }
    double calcForcesAndEnergy(OpenMM::ContextImpl& /*context*/, bool /*forces*/, bool /*energy*/,
                               int /*groups*/) override {
        return 0.0;
    }
    std::map<std::string, double> getDefaultParameters() override { return {}; }
    std::vector<std::string> getKernelNames() override { return {}; }

    OpenMM::System system;
    OpenMM::VerletIntegrator integrator{0.001};
    std::optional<OpenMM::Context> context;
};

} // namespace StageTests

#endif
