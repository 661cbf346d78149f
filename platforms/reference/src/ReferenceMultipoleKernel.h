#ifndef OPENMMPOLAR_REFERENCEMULTIPOLEKERNEL_H_
#define OPENMMPOLAR_REFERENCEMULTIPOLEKERNEL_H_

#include "ReferenceDipolePredictor.h"
#include "openmmpolar/internal/PolarKernels.h"

namespace OpenMMPolar::Reference {

/** Runs the stages of a PolarizableMultipoleForce, in double precision on the host. */
class MultipoleKernel : public CalcPolarizableMultipoleForceKernel {
public:
    using CalcPolarizableMultipoleForceKernel::CalcPolarizableMultipoleForceKernel;

    void setModel(const MultipoleModel& newModel) override;
    double execute(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) override;
    void getDipoles(OpenMM::ContextImpl& context, Vectors& permanent, Vectors& induced) override;
    void getElectrostaticPotential(OpenMM::ContextImpl& context, const Vectors& points,
                                   std::vector<double>& potential) override;
    std::array<int, 3> getPmeGrid() const override { return model.grid; }
    SolverStatistics getSolverStatistics() const override { return statistics; }

private:
    Solution solve(const Electrostatics& electrostatics, double time);

    MultipoleModel model;
    DipolePredictor predictor;
    SolverStatistics statistics;
};

} // namespace OpenMMPolar::Reference

#endif
