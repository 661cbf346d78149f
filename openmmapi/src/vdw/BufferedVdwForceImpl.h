#ifndef OPENMMPOLAR_BUFFEREDVDWFORCEIMPL_H_
#define OPENMMPOLAR_BUFFEREDVDWFORCEIMPL_H_

#include "openmmapi/src/core/Geometry.h"
#include "openmmapi/src/forces/PolarForceImpl.h"
#include "openmmapi/src/vdw/SupercellVdwKernel.h"
#include "openmmpolar/BufferedVdwForce.h"
#include <string>

namespace OpenMMPolar {

/** A BufferedVdwForce in one Context: the part that is the same on every platform. */
class BufferedVdwForceImpl : public PolarForceImpl {
public:
    explicit BufferedVdwForceImpl(const BufferedVdwForce& owner);
    void initialize(OpenMM::ContextImpl& context) override;
    const BufferedVdwForce& getOwner() const override { return owner; }
    EnergyParts getEnergyParts(OpenMM::ContextImpl& context) override;
    std::vector<OpenMM::ContextImpl*> listLinkedContexts() const override;
    std::vector<double> getEnergies(OpenMM::ContextImpl& context, const ParameterStates& states) override;

    const VdwModel& getModel() const { return model; }
    /** Throws unless it lies between 0 and 1. */
    double readLambda(OpenMM::ContextImpl& context) const;

    void updateParameters(OpenMM::ContextImpl& context);
    Matrix3 getVirial(OpenMM::ContextImpl& context);
    double getDerivative(OpenMM::ContextImpl& context, const std::string& name);
    std::vector<double> getParticleEnergies(OpenMM::ContextImpl& context);
    double getInteractionEnergy(OpenMM::ContextImpl& context, const std::vector<int>& first,
                                const std::vector<int>& second);

private:
    using KernelType = CalcBufferedVdwForceKernel;

    double evaluate(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) override;
    GlobalParameters readParameters() const override;
    /** Keeps the model that the kernel has accepted. */
    void remember(VdwModel accepted);
    /** The kernel that suits the current box. */
    KernelType& chooseKernel(OpenMM::ContextImpl& context) const;
    /** For each of the particles, the energy of its pairs with the marked ones, with their dispersion correction. */
    std::vector<double> sumPairsWith(OpenMM::ContextImpl& context, const std::vector<int>& particles,
                                     const std::vector<bool>& isPartner);
    /** Both are in kJ/mol. */
    double getDispersionCorrection(OpenMM::ContextImpl& context) const;
    double getCorrectionDerivative(OpenMM::ContextImpl& context) const;

    const BufferedVdwForce& owner;
    VdwModel model;
    std::unique_ptr<SupercellVdwKernel> onCopies; ///< only with Boundary::allImages
};

} // namespace OpenMMPolar

#endif
