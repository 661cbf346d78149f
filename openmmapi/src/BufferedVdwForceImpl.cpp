#include "BufferedVdwForceImpl.h"
#include "PeriodicBox.h"
#include "Validation.h"

namespace OpenMMPolar {

BufferedVdwForceImpl::BufferedVdwForceImpl(const BufferedVdwForce& owner)
    : PolarForceImpl(VdwForceName, KernelType::Name()), owner(owner) {}

void BufferedVdwForceImpl::initialize(OpenMM::ContextImpl& context) {
    const VdwModel model = createVdwModel(context.getSystem(), owner);
    createKernel<KernelType>(context, model);
    remember(model);
}

void BufferedVdwForceImpl::updateParameters(OpenMM::ContextImpl& context) {
    requireUpdatable(owner.getNumParticles());
    const VdwModel model = createVdwModel(context.getSystem(), owner, getCurrentBox(context));
    getKernel<KernelType>().setModel(model);
    remember(model);
    context.systemChanged();
}

void BufferedVdwForceImpl::remember(const VdwModel& model) {
    extent = {static_cast<int>(model.sites.size()), model.periodic, model.cutoff};
    dispersionCoefficient = model.dispersionCoefficient;
}

double BufferedVdwForceImpl::evaluate(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) {
    auto& vdw = getKernel<KernelType>();
    const double lambda = context.getParameter(BufferedVdwForce::Lambda());
    if (!(lambda >= 0.0 && lambda <= 1.0))
        Validator(VdwForceName)
            .fail("the parameter ", BufferedVdwForce::Lambda(), " is ", lambda, ". Set it between 0 and 1.");
    const double energy = vdw.execute(context, includeForces, includeEnergy, lambda);
    if (!extent.periodic)
        return energy;
    const PeriodicBox box = getCurrentBox(context);
    return energy + dispersionCoefficient / (box[0][0] * box[1][1] * box[2][2]);
}

} // namespace OpenMMPolar
