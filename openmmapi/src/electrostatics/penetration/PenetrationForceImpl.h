#ifndef OPENMMPOLAR_PENETRATIONFORCEIMPL_H_
#define OPENMMPOLAR_PENETRATIONFORCEIMPL_H_

#include "openmmapi/src/electrostatics/PolarizableMultipoleForceImpl.h"
#include "openmmapi/src/electrostatics/penetration/OverlapImpl.h"

namespace OpenMMPolar {

/** A PenetrationForce in one Context. The base class has its electrostatics, and an OverlapImpl its other terms. */
class PenetrationForceImpl : public PolarizableMultipoleForceImpl {
public:
    explicit PenetrationForceImpl(const PenetrationForce& owner) : PolarizableMultipoleForceImpl(owner), owner(owner) {}
    void initialize(OpenMM::ContextImpl& context) override;
    EnergyComponents getEnergyComponents(OpenMM::ContextImpl& context) override;
    EnergyParts getEnergyParts(OpenMM::ContextImpl& context) override;
    std::vector<double> getEnergies(OpenMM::ContextImpl& context, const ParameterStates& states) override;
    std::vector<PolarKernel*> listKernels() const override;
    std::vector<OpenMM::ContextImpl*> listLinkedContexts() const override;
    bool needsSupercell(OpenMM::ContextImpl& context) const override;

    void updateParameters(OpenMM::ContextImpl& context) override;
    Matrix3 getVirial(OpenMM::ContextImpl& context) override;
    /** The Ewald parameter, in 1/nm, and the grid. */
    std::pair<double, std::array<int, 3>> getDispersionMesh() const;

private:
    double evaluate(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) override;
    void completeModel(MultipoleModel& created) const override;

    const PenetrationForce& owner;
    std::array<bool, NumOverlapTerms> terms{};
    std::unique_ptr<OverlapImpl> overlap; ///< null if the force has none of those terms
};

} // namespace OpenMMPolar

#endif
