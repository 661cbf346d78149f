#include "PolarizableMultipoleForceImpl.h"
#include "OpenMMPrivates.h"
#include "SystemMoments.h"
#include "Validation.h"
#include "openmmpolar/internal/Constants.h"
#include <utility>

using namespace OpenMM;

namespace OpenMMPolar {

PolarizableMultipoleForceImpl::PolarizableMultipoleForceImpl(const PolarizableMultipoleForce& owner)
    : PolarForceImpl(MultipoleForceName, KernelType::Name()), owner(owner) {}

void PolarizableMultipoleForceImpl::initialize(ContextImpl& context) {
    gridBox = getDefaultBox(context.getSystem());
    MultipoleModel model = createMultipoleModel(context.getSystem(), owner);
    createKernel<KernelType>(context, model);
    remember(std::move(model));
}

void PolarizableMultipoleForceImpl::updateParameters(ContextImpl& context) {
    requireUpdatable(owner.getNumMultipoles());
    MultipoleModel model = createMultipoleModel(context.getSystem(), owner, getCurrentBox(context), gridBox);
    getKernel<KernelType>().setModel(model);
    remember(std::move(model));
    context.systemChanged();
}

void PolarizableMultipoleForceImpl::remember(MultipoleModel model) {
    extent = {static_cast<int>(model.sites.size()), model.usePme, model.cutoff};
    ewaldAlpha = model.ewaldAlpha;
    sites = std::move(model.sites);
}

double PolarizableMultipoleForceImpl::evaluate(ContextImpl& context, bool includeForces, bool includeEnergy) {
    return getKernel<KernelType>().execute(context, includeForces, includeEnergy);
}

void PolarizableMultipoleForceImpl::getPmeParameters(double& alpha, int& nx, int& ny, int& nz) const {
    const KernelType& multipoles = getKernel<KernelType>();
    if (!extent.periodic)
        Validator(MultipoleForceName)
            .fail("this Context does not use PME, so it has no PME parameters. Set the nonbonded method to PME "
                  "before creating it.");
    const std::array<int, 3> grid = multipoles.getPmeGrid();
    alpha = ewaldAlpha;
    nx = grid[0];
    ny = grid[1];
    nz = grid[2];
}

SolverStatistics PolarizableMultipoleForceImpl::getSolverStatistics() const {
    return getKernel<KernelType>().getSolverStatistics();
}

void PolarizableMultipoleForceImpl::requireReadyForQuery(ContextImpl& context) const {
    if (!hasPositions(context))
        Validator(MultipoleForceName).fail("particle positions have not been set. Call Context.setPositions() first.");
    requireUsableBox(context);
}

PolarizableMultipoleForceImpl::Dipoles PolarizableMultipoleForceImpl::getDipoles(ContextImpl& context) {
    requireReadyForQuery(context);
    Dipoles dipoles;
    getKernel<KernelType>().getDipoles(context, dipoles.permanent, dipoles.induced);
    return dipoles;
}

std::vector<Vec3> PolarizableMultipoleForceImpl::getTotalDipoles(ContextImpl& context) {
    Dipoles dipoles = getDipoles(context);
    for (std::size_t i = 0; i < sites.size(); i++)
        dipoles.permanent[i] += dipoles.induced[i];
    return std::move(dipoles.permanent);
}

std::vector<double> PolarizableMultipoleForceImpl::getElectrostaticPotential(ContextImpl& context,
                                                                             const std::vector<Vec3>& points) {
    requireReadyForQuery(context);
    for (std::size_t i = 0; i < points.size(); i++)
        if (!isUsablePoint(points[i]))
            Validator(MultipoleForceName)
                .fail("point ", i, " of the potential grid is ", points[i],
                      " nm. Give finite points, with no coordinate beyond ", MaxCoordinate, " nm.");
    std::vector<double> potential;
    if (!points.empty())
        getKernel<KernelType>().getElectrostaticPotential(context, points, potential);
    return potential;
}

std::vector<double> PolarizableMultipoleForceImpl::getSystemMoments(ContextImpl& context) {
    const std::vector<Vec3> dipoles = getTotalDipoles(context);
    return computeSystemMoments(context.getSystem(), Structure(context, extent.periodic), sites, dipoles);
}

} // namespace OpenMMPolar
