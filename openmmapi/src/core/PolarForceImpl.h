#ifndef OPENMMPOLAR_POLARFORCEIMPL_H_
#define OPENMMPOLAR_POLARFORCEIMPL_H_

#include "openmm/Kernel.h"
#include "openmm/internal/ContextImpl.h"
#include "openmm/internal/ForceImpl.h"
#include "openmmapi/src/core/PolarKernel.h"
#include <string>
#include <vector>

namespace OpenMMPolar {

/** What the plugin's ForceImpls share: the kernel, the checks around an evaluation, and a list of the live ones. */
class PolarForceImpl : public OpenMM::ForceImpl {
public:
    PolarForceImpl(const PolarForceImpl&) = delete;
    PolarForceImpl& operator=(const PolarForceImpl&) = delete;
    ~PolarForceImpl() override;

    using ForceImpl::updateContextState;
    /** Does nothing. The inherited one would make CustomIntegrator compute the forces again in each step. */
    void updateContextState(OpenMM::ContextImpl& /*context*/, bool& /*forcesInvalid*/) override {}
    double calcForcesAndEnergy(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy, int groups) final;
    std::vector<std::string> getKernelNames() final { return {kernelName}; }

    /** The kernel, or null if initialize() has not succeeded. */
    PolarKernel* findKernel() const { return activeKernel; }
    /** Probes the kernel of every instance in the process. */
    static void probeAll() noexcept;

protected:
    /** What the checks need to know about the model in use. */
    struct Extent {
        int numParticles = 0;
        bool periodic = false;
        double cutoff = 0.0; ///< nm
    };

    PolarForceImpl(const char* forceName, std::string kernelName);

    /** Creates the kernel and gives it its first model. If that fails, the kernel is released. */
    template <class KernelType, class Model>
    void createKernel(OpenMM::ContextImpl& context, const Model& model) {
        OpenMM::Kernel created = context.getPlatform().createKernel(kernelName, context);
        created.getAs<KernelType>().setModel(model);
        adoptKernel(created);
    }
    template <class KernelType>
    KernelType& getKernel() const {
        requireKernel();
        return static_cast<KernelType&>(*activeKernel);
    }

    /** Adds the forces and returns the energy. The group and the box have been checked. */
    virtual double evaluate(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) = 0;
    void requireUsableBox(OpenMM::ContextImpl& context) const;
    /** Throws unless the Context has positions and a usable box. */
    void requireReadyForQuery(OpenMM::ContextImpl& context) const;
    /** Throws if the owner has changed in a way that only reinitialize() can apply. */
    void requireUpdatable(int numParticles) const;

    /** The place of a parameter in derivativeNames. Throws if it has none. */
    int findDerivative(const std::string& name) const;

    Extent extent;
    std::vector<std::string> derivativeNames;

private:
    void adoptKernel(const OpenMM::Kernel& created);
    void requireKernel() const;

    const char* forceName;
    std::string kernelName;
    OpenMM::Kernel kernel;
    PolarKernel* activeKernel = nullptr;
};

} // namespace OpenMMPolar

#endif
