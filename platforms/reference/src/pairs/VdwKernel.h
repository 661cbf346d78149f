#ifndef OPENMMPOLAR_REFERENCE_VDWKERNEL_H_
#define OPENMMPOLAR_REFERENCE_VDWKERNEL_H_

#include "openmmapi/src/core/Geometry.h"
#include "openmmapi/src/vdw/CalcBufferedVdwForceKernel.h"

namespace OpenMMPolar::Reference {

/** Computes a BufferedVdwForce, in double precision on the host. */
class VdwKernel : public CalcBufferedVdwForceKernel {
public:
    using CalcBufferedVdwForceKernel::CalcBufferedVdwForceKernel;

    void setModel(const VdwModel& newModel) override;
    double execute(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy, double lambda) override;
    Matrix3 getVirial(OpenMM::ContextImpl& context, double lambda) override;
    double getEnergy(OpenMM::ContextImpl& context, double lambda) override;
    double getLambdaDerivative(OpenMM::ContextImpl& context, double lambda) override;

private:
    VdwModel model;
};

} // namespace OpenMMPolar::Reference

#endif
