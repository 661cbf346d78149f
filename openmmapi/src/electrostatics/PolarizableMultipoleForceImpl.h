#ifndef OPENMMPOLAR_POLARIZABLEMULTIPOLEFORCEIMPL_H_
#define OPENMMPOLAR_POLARIZABLEMULTIPOLEFORCEIMPL_H_

#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmapi/src/electrostatics/BarostatCheck.h"
#include "openmmapi/src/electrostatics/PolarizabilityProbe.h"
#include "openmmapi/src/electrostatics/SupercellMultipoleKernel.h"
#include "openmmapi/src/electrostatics/model/ControlRules.h"
#include "openmmapi/src/electrostatics/solvent/Vacuum.h"
#include "openmmapi/src/forces/PolarForceImpl.h"
#include "openmmpolar/GeneralizedKirkwoodForce.h"
#include "openmmpolar/PolarizableMultipoleForce.h"
#include <string>
#include <vector>

namespace OpenMMPolar {

/**
 * A PolarizableMultipoleForce in one Context: the part that is the same on every platform. It also evaluates the
 * Context's GeneralizedKirkwoodForce, whose energy is that of the solvated multipoles less that in a vacuum.
 */
class PolarizableMultipoleForceImpl : public PolarForceImpl {
public:
    /** In the lab frame, in e nm. */
    struct Dipoles {
        std::vector<OpenMM::Vec3> permanent, induced;
    };

    explicit PolarizableMultipoleForceImpl(const PolarizableMultipoleForce& owner);
    void initialize(OpenMM::ContextImpl& context) override;
    const PolarizableMultipoleForce& getOwner() const override { return owner; }
    EnergyParts getEnergyParts(OpenMM::ContextImpl& context) override;
    std::vector<OpenMM::ContextImpl*> listLinkedContexts() const override;
    std::vector<double> getEnergies(OpenMM::ContextImpl& context, const ParameterStates& states) override;
    unsigned getGroups() const override;

    const MultipoleModel& getModel() const { return model; }
    MultipoleControls getControls(const OpenMM::ContextImpl& context) const { return rules.evaluate(context); }

    virtual void updateParameters(OpenMM::ContextImpl& context);
    void updateSolvent(OpenMM::ContextImpl& context, SolventModel changed);
    void getPmeParameters(double& alpha, int& nx, int& ny, int& nz) const;
    SolverStatistics getSolverStatistics() const;
    Dipoles getDipoles(OpenMM::ContextImpl& context);
    std::vector<OpenMM::Vec3> getTotalDipoles(OpenMM::ContextImpl& context);
    std::vector<double> getElectrostaticPotential(OpenMM::ContextImpl& context,
                                                  const std::vector<OpenMM::Vec3>& points);
    std::vector<double> getSystemMoments(OpenMM::ContextImpl& context);
    virtual EnergyComponents getEnergyComponents(OpenMM::ContextImpl& context);
    OpenMM::Vec3 getSystemDipole(OpenMM::ContextImpl& context);
    std::vector<OpenMM::Vec3> getElectricField(OpenMM::ContextImpl& context, const std::vector<int>& particles,
                                               const std::vector<int>& excludedSources);
    Matrix3 getPolarizabilityTensor(OpenMM::ContextImpl& context);
    virtual Matrix3 getVirial(OpenMM::ContextImpl& context);
    double getDerivative(OpenMM::ContextImpl& context, const std::string& name);
    std::vector<EnergyComponents> getParticleEnergies(OpenMM::ContextImpl& context);
    EnergyComponents getInteractionEnergy(OpenMM::ContextImpl& context, const std::vector<int>& first,
                                          const std::vector<int>& second);
    std::vector<OpenMM::Vec3> getMolecularDipoles(OpenMM::ContextImpl& context);
    std::vector<OpenMM::Vec3> getElectricFieldAtPoints(OpenMM::ContextImpl& context,
                                                       const std::vector<OpenMM::Vec3>& points);
    VectorSets getInducedDipoleSets(OpenMM::ContextImpl& context);

protected:
    double evaluate(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) override;
    /** Adds what a derived force has to the model of this one. */
    virtual void completeModel(MultipoleModel& /*created*/) const {}

private:
    using KernelType = CalcPolarizableMultipoleForceKernel;

    MultipoleModel createModel(OpenMM::ContextImpl& context, const PeriodicBox& box) const;
    /** The sites with the controls' factors and the charge flux of this structure. */
    std::vector<MultipoleSite> currentSites(OpenMM::ContextImpl& context) const;
    /** Refuses a query that needs point multipoles in a vacuum. */
    void requirePlainModel(const char* query) const;
    GlobalParameters readParameters() const override { return readGlobalParameters(owner); }
    /** Keeps the model that the kernel has accepted. */
    void remember(OpenMM::ContextImpl& context, MultipoleModel accepted);
    /** The kernel that suits the current box. */
    KernelType& chooseKernel(OpenMM::ContextImpl& context) const;
    /** That kernel with the controls of the Context's parameters, after checking that it can answer a query. */
    KernelType& getKernelForQuery(OpenMM::ContextImpl& context) const;

    const PolarizableMultipoleForce& owner;
    /// The System's default box when the Context was created. It sizes automatic grids, in updates too.
    PeriodicBox gridBox;
    MultipoleModel model;
    ControlRules rules;
    PolarizabilityProbe probe;
    BarostatCheck barostatCheck;
    std::unique_ptr<SupercellMultipoleKernel> onCopies; ///< only with Boundary::allImages
    const GeneralizedKirkwoodForce* solvent = nullptr;
    std::unique_ptr<Vacuum> vacuum; ///< only with a solvent
};

} // namespace OpenMMPolar

#endif
