#ifndef OPENMMPOLAR_VALENCEFORCEIMPL_H_
#define OPENMMPOLAR_VALENCEFORCEIMPL_H_

#include "openmmapi/src/forces/PolarForceImpl.h"
#include "openmmapi/src/valence/CalcValenceForceKernel.h"
#include "openmmpolar/ValenceForce.h"
#include <utility>
#include <vector>

namespace OpenMMPolar {

/** A ValenceForce in one Context: the part that is the same on every platform. */
class ValenceForceImpl : public PolarForceImpl {
public:
    explicit ValenceForceImpl(const ValenceForce& owner);
    void initialize(OpenMM::ContextImpl& context) override;
    const ValenceForce& getOwner() const override { return owner; }
    EnergyParts getEnergyParts(OpenMM::ContextImpl& context) override;
    /** The bonds and the Urey-Bradley terms, which make the same molecules as OpenMM's own forces do. */
    std::vector<std::pair<int, int>> getBondedParticles() const override;

    void updateParameters(OpenMM::ContextImpl& context);
    Matrix3 getVirial(OpenMM::ContextImpl& context);

private:
    using KernelType = CalcValenceForceKernel;

    double evaluate(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) override;
    GlobalParameters readParameters() const override;

    const ValenceForce& owner;
    ValenceModel model;
};

} // namespace OpenMMPolar

#endif
