#ifndef OPENMMPOLAR_REFERENCEVDWKERNEL_H_
#define OPENMMPOLAR_REFERENCEVDWKERNEL_H_

#include "openmmpolar/internal/Geometry.h"
#include "openmmpolar/internal/PolarKernels.h"

namespace OpenMMPolar::Reference {

/** Computes a BufferedVdwForce, in double precision on the host. */
class VdwKernel : public CalcBufferedVdwForceKernel {
public:
    using CalcBufferedVdwForceKernel::CalcBufferedVdwForceKernel;

    void setModel(const VdwModel& newModel) override;
    double execute(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy, double lambda) override;
    Matrix3 getVirial(OpenMM::ContextImpl& context, double lambda) override;
    double getLambdaDerivative(OpenMM::ContextImpl& context, double lambda) override;

private:
    VdwModel model;
};

} // namespace OpenMMPolar::Reference

#endif
