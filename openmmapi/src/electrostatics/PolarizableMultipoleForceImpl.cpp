#include "openmmapi/src/electrostatics/PolarizableMultipoleForceImpl.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/SortedLists.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/electrostatics/SystemMoments.h"
#include <cmath>
#include <utility>

using namespace OpenMM;

namespace OpenMMPolar {

PolarizableMultipoleForceImpl::PolarizableMultipoleForceImpl(const PolarizableMultipoleForce& owner)
    : PolarForceImpl(MultipoleForceName, KernelType::Name()), owner(owner) {}

void PolarizableMultipoleForceImpl::initialize(ContextImpl& context) {
    gridBox = getDefaultBox(context.getSystem());
    MultipoleModel model = createMultipoleModel(context.getSystem(), owner);
    createKernel<KernelType>(context, model);
    remember(std::move(model), ControlRules(owner));
}

std::map<std::string, double> PolarizableMultipoleForceImpl::getDefaultParameters() {
    std::map<std::string, double> defaults;
    for (int i = 0; i < owner.getNumGlobalParameters(); i++)
        defaults[owner.getGlobalParameterName(i)] = owner.getGlobalParameterDefaultValue(i);
    return defaults;
}

void PolarizableMultipoleForceImpl::updateParameters(ContextImpl& context) {
    requireUpdatable(owner.getNumMultipoles());
    MultipoleModel model = createMultipoleModel(context.getSystem(), owner, getCurrentBox(context), gridBox);
    ControlRules newRules(owner);
    if (!newRules.hasSameParameters(rules))
        Validator(MultipoleForceName)
            .fail("the global parameters or the derivatives have changed. Call Context.reinitialize() instead of "
                  "updateParametersInContext().");
    getKernel<KernelType>().setModel(model);
    remember(std::move(model), std::move(newRules));
    context.systemChanged();
}

void PolarizableMultipoleForceImpl::remember(MultipoleModel model, ControlRules newRules) {
    extent = {static_cast<int>(model.sites.size()), model.usePme, model.cutoff};
    ewaldAlpha = model.ewaldAlpha;
    sites = std::move(model.sites);
    rules = std::move(newRules);
    derivativeNames = model.derivativeNames;
    probe = {};
}

CalcPolarizableMultipoleForceKernel& PolarizableMultipoleForceImpl::getControlledKernel(ContextImpl& context) const {
    auto& multipoles = getKernel<KernelType>();
    multipoles.setControls(rules.evaluate(context));
    return multipoles;
}

CalcPolarizableMultipoleForceKernel& PolarizableMultipoleForceImpl::getKernelForQuery(ContextImpl& context) const {
    requireReadyForQuery(context);
    return getControlledKernel(context);
}

double PolarizableMultipoleForceImpl::evaluate(ContextImpl& context, bool includeForces, bool includeEnergy) {
    return getControlledKernel(context).execute(context, includeForces, includeEnergy);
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

PolarizableMultipoleForceImpl::Dipoles PolarizableMultipoleForceImpl::getDipoles(ContextImpl& context) {
    Dipoles dipoles;
    getKernelForQuery(context).getDipoles(context, dipoles.permanent, dipoles.induced);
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
    KernelType& multipoles = getKernelForQuery(context);
    for (std::size_t i = 0; i < points.size(); i++)
        if (!isUsablePoint(points[i]))
            Validator(MultipoleForceName)
                .fail("point ", i, " of the potential grid is ", points[i],
                      " nm. Give finite points, with no coordinate beyond ", MaxCoordinate, " nm.");
    std::vector<double> potential;
    if (!points.empty())
        multipoles.getElectrostaticPotential(context, points, potential);
    for (std::size_t i = 0; i < potential.size(); i++)
        if (!std::isfinite(potential[i]))
            Validator(MultipoleForceName)
                .fail("the potential at point ", i, " of the grid, ", points[i],
                      " nm, is not finite, because the point lies on a particle. Move the point, or leave it out.");
    return potential;
}

std::vector<double> PolarizableMultipoleForceImpl::getSystemMoments(ContextImpl& context) {
    const std::vector<Vec3> dipoles = getTotalDipoles(context);
    return computeSystemMoments(context.getSystem(), Structure(context, extent.periodic),
                                scaleSites(sites, rules.evaluate(context)), dipoles);
}

EnergyComponents PolarizableMultipoleForceImpl::getEnergyComponents(ContextImpl& context) {
    return getKernelForQuery(context).getEnergyComponents(context);
}

Vec3 PolarizableMultipoleForceImpl::getSystemDipole(ContextImpl& context) {
    return getKernelForQuery(context).getSystemDipole(context);
}

std::vector<Vec3> PolarizableMultipoleForceImpl::getElectricField(ContextImpl& context,
                                                                  const std::vector<int>& particles,
                                                                  std::vector<int> excludedSources) {
    KernelType& multipoles = getKernelForQuery(context);
    const Validator validator(MultipoleForceName);
    for (const int particle : particles)
        validator.requireIndex("particle index", particle, sites.size());
    for (const int source : excludedSources)
        validator.requireIndex("excluded source", source, sites.size());
    if (particles.empty())
        return {};
    sortDistinct(excludedSources);
    return multipoles.getElectricField(context, particles, excludedSources);
}

Matrix3 PolarizableMultipoleForceImpl::getPolarizabilityTensor(ContextImpl& context) {
    requireReadyForQuery(context);
    auto& multipoles = getKernel<KernelType>();
    return probe.measure(context, multipoles, sites, rules.evaluate(context));
}

Matrix3 PolarizableMultipoleForceImpl::getVirial(ContextImpl& context) {
    return getKernelForQuery(context).getVirial(context);
}

double PolarizableMultipoleForceImpl::getDerivative(ContextImpl& context, const std::string& name) {
    return getKernelForQuery(context).getDerivative(context, findDerivative(name));
}

} // namespace OpenMMPolar
