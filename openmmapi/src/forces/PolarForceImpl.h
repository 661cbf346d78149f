#ifndef OPENMMPOLAR_POLARFORCEIMPL_H_
#define OPENMMPOLAR_POLARFORCEIMPL_H_

#include "openmm/Force.h"
#include "openmm/Kernel.h"
#include "openmm/System.h"
#include "openmm/internal/ContextImpl.h"
#include "openmm/internal/ForceImpl.h"
#include "openmmapi/src/core/Boundary.h"
#include "openmmapi/src/core/GlobalParameters.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/forces/ParameterStates.h"
#include "openmmapi/src/forces/PolarKernel.h"
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace OpenMMPolar {

/** The terms of a force's energy by name, in kJ/mol. They add up to that energy. */
using EnergyParts = std::map<std::string, double>;

/** What the plugin's ForceImpls share: the kernel, the checks around an evaluation, and a list of the live ones. */
class PolarForceImpl : public OpenMM::ForceImpl {
public:
    PolarForceImpl(const PolarForceImpl&) = delete;
    PolarForceImpl& operator=(const PolarForceImpl&) = delete;
    ~PolarForceImpl() override;

    using ForceImpl::updateContextState;
    /** Notes that a step begins. The inherited one would make a CustomIntegrator compute its forces again. */
    void updateContextState(OpenMM::ContextImpl& context, bool& forcesInvalid) override;
    double calcForcesAndEnergy(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy, int groups) final;
    std::vector<std::string> getKernelNames() final { return {kernelName}; }
    std::map<std::string, double> getDefaultParameters() final { return readParameters().getDefaults(); }
    /** A query: it leaves forces and the trajectory as they are. */
    virtual EnergyParts getEnergyParts(OpenMM::ContextImpl& context) = 0;
    /** Likewise the energy under each state, in kJ/mol, or infinity. This one sums the parts of each distinct state. */
    virtual std::vector<double> getEnergies(OpenMM::ContextImpl& context, const ParameterStates& states);

    /** The kernel, or null if initialize() has not succeeded. */
    PolarKernel* findKernel() const { return activeKernel; }
    /** It and any kernels of further terms. */
    virtual std::vector<PolarKernel*> listKernels() const;
    /** A bit for each force group in which it has an energy. */
    virtual unsigned getGroups() const { return 1U << getOwner().getForceGroup(); }
    /** Probes the kernel of every instance in the process. */
    static void probeAll() noexcept;
    /** How often the parameters have been updated in the Context. */
    long long getNumUpdates() const { return numUpdates; }

    /** Whether the box is too small for the cutoff, and the force may go on with copies of it. */
    virtual bool needsSupercell(OpenMM::ContextImpl& context) const;
    /** The Contexts that it has created, as for such copies. */
    virtual std::vector<OpenMM::ContextImpl*> listLinkedContexts() const { return {}; }

    /// While an integrator sets this, it decides in the place of the force group whether the force is evaluated.
    std::optional<bool> isSelected;

protected:
    PolarForceImpl(const char* forceName, std::string kernelName);

    /** Creates the kernel and gives it its first model. If that fails, the kernel is released. */
    template <class KernelType, class Model>
    void createKernel(OpenMM::ContextImpl& context, const Model& model) {
        createKernel(context, model.boundary,
                     [&](PolarKernel& created) { dynamic_cast<KernelType&>(created).setModel(model); });
    }
    void createKernel(OpenMM::ContextImpl& context, const Boundary& ofModel,
                      const std::function<void(PolarKernel&)>& setModel);
    /** Gives the kernel a new model. If that fails, the last one stays in use. */
    template <class KernelType, class Model>
    void updateKernel(OpenMM::ContextImpl& context, const Model& model) {
        requireSameMethod(model.boundary);
        readParameters().requireSameAs(parameters);
        getKernel<KernelType>().setModel(model);
        boundary = model.boundary;
        numUpdates++;
        context.systemChanged();
    }
    template <class KernelType>
    KernelType& getKernel() const {
        requireKernel();
        return static_cast<KernelType&>(*activeKernel);
    }

    /** The owner's global parameters as they are now. */
    virtual GlobalParameters readParameters() const = 0;
    /** Adds the forces and returns the energy. The group and the box have been checked. */
    virtual double evaluate(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) = 0;
    void requireKernel() const;
    void requireUsableBox(OpenMM::ContextImpl& context) const;
    /** Throws unless the Context has positions and a usable box. */
    void requireReadyForQuery(OpenMM::ContextImpl& context) const;
    /** Throws if the owner has changed in a way that only reinitialize() can apply. */
    void requireUpdatable(int newNumParticles) const;

    // Of the model in use.
    Boundary boundary;
    GlobalParameters parameters;
    unsigned wantedGroups = 0; ///< of the evaluation in progress

private:
    void requireSameMethod(const Boundary& changed) const;
    ForceLimit::Use judgeForces(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) const;
    void followStep(OpenMM::ContextImpl& context, bool forcesOnly);

    const char* forceName;
    std::string kernelName;
    OpenMM::Kernel kernel;
    PolarKernel* activeKernel = nullptr;
    int numParticles = 0;
    long long numUpdates = 0;
    std::optional<double> stepTime; ///< ps; when the step in progress began
    int evaluationsInStep = 0;
};

/** Throws unless the Context has been given positions. */
void requirePositions(const Validator& validator, OpenMM::ContextImpl& context);

/**
 * For an integrator that evaluates the plugin's forces at several evenly spaced points within one time step: gives the
 * number of the next one, so that the predictor takes it as a step. It must be 0 again once the time has advanced.
 */
void announceSubstep(OpenMM::ContextImpl& context, int index);

} // namespace OpenMMPolar

#endif
