#include "openmmapi/src/electrostatics/PolarizableMultipoleForceImpl.h"
#include "openmmapi/src/analysis/ParticleGroups.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/electrostatics/SystemMoments.h"
#include "openmmapi/src/electrostatics/penetration/PenetrationModels.h"
#include "openmmapi/src/electrostatics/queries/EnergyShares.h"
#include "openmmapi/src/electrostatics/queries/MolecularDipoles.h"
#include "openmmapi/src/electrostatics/queries/PointFields.h"
#include "openmmapi/src/electrostatics/queries/StateEnergies.h"
#include "openmmapi/src/electrostatics/solvent/KirkwoodForceImpl.h"
#include <algorithm>
#include <cmath>
#include <utility>

using namespace OpenMM;

namespace OpenMMPolar {

namespace {

void requireUsablePoints(const std::vector<Vec3>& points, const char* listName) {
    for (std::size_t i = 0; i < points.size(); i++)
        if (!isUsablePoint(points[i]))
            Validator(MultipoleForceName)
                .fail("point ", i, " of ", listName, " is ", points[i],
                      " nm. Give finite points, with no coordinate beyond ", MaxCoordinate, " nm.");
}

} // namespace

PolarizableMultipoleForceImpl::PolarizableMultipoleForceImpl(const PolarizableMultipoleForce& owner)
    : PolarForceImpl(MultipoleForceName, KernelType::Name()), owner(owner) {}

MultipoleModel PolarizableMultipoleForceImpl::createModel(ContextImpl& context, const PeriodicBox& box) const {
    MultipoleModel created = createMultipoleModel(context.getSystem(), owner, box, gridBox);
    completeModel(created);
    Tiling::requireAffordable(MultipoleForceName, created.boundary, box, created.sites.size());
    if (solvent != nullptr && created.penetration)
        Validator(KirkwoodForceName).fail("it does not serve a PenetrationForce. Use explicit solvent.");
    if (solvent != nullptr && created.boundary.hasCutoff())
        Validator(KirkwoodForceName)
            .fail("the multipoles have a cutoff or a box. Set their nonbonded method to NoCutoff.");
    return created;
}

void PolarizableMultipoleForceImpl::initialize(ContextImpl& context) {
    gridBox = getDefaultBox(context.getSystem());
    solvent = KirkwoodForceImpl::findIn(context);
    MultipoleModel created = createModel(context, gridBox);
    if (solvent != nullptr)
        created.solvent = createSolventModel(context.getSystem(), *solvent);
    createKernel<KernelType>(context, created);
    if (boundary.allImages)
        onCopies = std::make_unique<SupercellMultipoleKernel>(getKernel<KernelType>());
    remember(context, std::move(created));
}

void PolarizableMultipoleForceImpl::updateParameters(ContextImpl& context) {
    requireUpdatable(owner.getNumMultipoles());
    MultipoleModel created = createModel(context, getCurrentBox(context));
    created.solvent = model.solvent;
    updateKernel<KernelType>(context, created);
    remember(context, std::move(created));
}

void PolarizableMultipoleForceImpl::updateSolvent(ContextImpl& context, SolventModel changed) {
    MultipoleModel created = model;
    created.solvent = std::move(changed);
    updateKernel<KernelType>(context, created);
    model = std::move(created);
    probe = {};
}

void PolarizableMultipoleForceImpl::remember(ContextImpl& context, MultipoleModel accepted) {
    model = std::move(accepted);
    rules = ControlRules(owner);
    probe = {};
    barostatCheck = {};
    if (onCopies)
        onCopies->setModel(model);
    if (solvent != nullptr)
        vacuum = std::make_unique<Vacuum>(owner, context.getSystem());
}

unsigned PolarizableMultipoleForceImpl::getGroups() const {
    return PolarForceImpl::getGroups() | (solvent != nullptr ? 1U << solvent->getForceGroup() : 0U);
}

std::vector<ContextImpl*> PolarizableMultipoleForceImpl::listLinkedContexts() const {
    if (vacuum && vacuum->findContext() != nullptr)
        return {vacuum->findContext()};
    return onCopies ? onCopies->supercells.listContexts() : std::vector<ContextImpl*>();
}

std::vector<MultipoleSite> PolarizableMultipoleForceImpl::currentSites(ContextImpl& context) const {
    return addFluxCharges(scaleSites(model.sites, rules.evaluate(context)), model, {context, boundary.periodic});
}

void PolarizableMultipoleForceImpl::requirePlainModel(const char* query) const {
    if (model.solvent)
        failInSolvent(query);
    if (model.penetration)
        Validator(PenetrationForceName)
            .fail(query, " does not serve HIPPO and AMOEBA+ yet. getEnergyTerms() and the queries for dipoles do.");
}

CalcPolarizableMultipoleForceKernel& PolarizableMultipoleForceImpl::chooseKernel(ContextImpl& context) const {
    return PolarForceImpl::needsSupercell(context) ? *onCopies : getKernel<KernelType>();
}

CalcPolarizableMultipoleForceKernel& PolarizableMultipoleForceImpl::getKernelForQuery(ContextImpl& context) const {
    requireReadyForQuery(context);
    KernelType& multipoles = chooseKernel(context);
    multipoles.setControls(rules.evaluate(context));
    return multipoles;
}

double PolarizableMultipoleForceImpl::evaluate(ContextImpl& context, bool includeForces, bool includeEnergy) {
    KernelType& multipoles = chooseKernel(context);
    const MultipoleControls controls = rules.evaluate(context);
    barostatCheck.check(context, model.sites, controls);
    multipoles.setControls(controls);
    if (solvent == nullptr || (wantedGroups & getGroups()) == getGroups())
        return multipoles.execute(context, includeForces, includeEnergy);
    if ((wantedGroups & PolarForceImpl::getGroups()) != 0)
        return vacuum->execute(context, multipoles, 1.0, includeForces, includeEnergy);
    const double lessVacuum = vacuum->execute(context, multipoles, -1.0, includeForces, includeEnergy);
    return lessVacuum + multipoles.execute(context, includeForces, includeEnergy);
}

void PolarizableMultipoleForceImpl::getPmeParameters(double& alpha, int& nx, int& ny, int& nz) const {
    const KernelType& multipoles = getKernel<KernelType>();
    if (!boundary.usesEwald())
        Validator(MultipoleForceName)
            .fail("this Context does not use PME, so it has no PME parameters. Set the nonbonded method to PME "
                  "before creating it.");
    const std::array<int, 3> grid = multipoles.getPmeGrid();
    alpha = model.ewaldAlpha;
    nx = grid[0];
    ny = grid[1];
    nz = grid[2];
}

SolverStatistics PolarizableMultipoleForceImpl::getSolverStatistics() const {
    return onCopies ? onCopies->getSolverStatistics() : getKernel<KernelType>().getSolverStatistics();
}

PolarizableMultipoleForceImpl::Dipoles PolarizableMultipoleForceImpl::getDipoles(ContextImpl& context) {
    Dipoles dipoles;
    getKernelForQuery(context).getDipoles(context, dipoles.permanent, dipoles.induced);
    return dipoles;
}

std::vector<Vec3> PolarizableMultipoleForceImpl::getTotalDipoles(ContextImpl& context) {
    Dipoles dipoles = getDipoles(context);
    for (std::size_t i = 0; i < model.sites.size(); i++)
        dipoles.permanent[i] += dipoles.induced[i];
    return std::move(dipoles.permanent);
}

std::vector<double> PolarizableMultipoleForceImpl::getElectrostaticPotential(ContextImpl& context,
                                                                             const std::vector<Vec3>& points) {
    KernelType& multipoles = getKernelForQuery(context);
    requireUsablePoints(points, "the potential grid");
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
    const Structure structure(context, boundary.periodic);
    const std::vector<MultipoleSite> sites = currentSites(context);
    const Matrix3 quadrupoles = PolarForceImpl::needsSupercell(context) ? onCopies->sumQuadrupolesOf(context, sites)
                                                                        : sumQuadrupoles(structure, sites);
    return computeSystemMoments(context.getSystem(), structure, sites, dipoles, quadrupoles);
}

EnergyComponents PolarizableMultipoleForceImpl::getEnergyComponents(ContextImpl& context) {
    if (vacuum) {
        requireReadyForQuery(context);
        return vacuum->getEnergyComponents(context);
    }
    const Dipoles dipoles = getDipoles(context);
    KernelType& multipoles = chooseKernel(context);
    const double total = multipoles.getEnergy(context);
    EnergyComponents parts;
    parts.permanent = multipoles.evaluateEnergy(context, {{}, std::vector<Vec3>(model.sites.size())});
    // The permanent moments have the energy -field.sum(q r + d) in a uniform field.
    if (const MultipoleControls controls = rules.evaluate(context); controls.field != Vec3()) {
        const std::vector<Vec3> positions = Structure(context, boundary.periodic).positions;
        const std::vector<MultipoleSite> scaled = scaleSites(model.sites, controls);
        for (std::size_t i = 0; i < model.sites.size(); i++)
            parts.external -= controls.field.dot(positions[i] * scaled[i].charge + dipoles.permanent[i]);
    }
    // Without induced dipoles the difference would be nothing but rounding.
    if (std::any_of(dipoles.induced.begin(), dipoles.induced.end(), [](const Vec3& mu) { return mu != Vec3(); }))
        parts.polarization = total - parts.permanent - parts.external;
    return parts;
}

EnergyParts PolarizableMultipoleForceImpl::getEnergyParts(ContextImpl& context) {
    const EnergyComponents parts = PolarizableMultipoleForceImpl::getEnergyComponents(context);
    EnergyParts named = {{"multipole", parts.permanent + parts.external}, {"polarization", parts.polarization}};
    if (vacuum)
        named["solvation"] =
            getKernelForQuery(context).getEnergy(context) - (parts.permanent + parts.polarization + parts.external);
    return named;
}

Vec3 PolarizableMultipoleForceImpl::getSystemDipole(ContextImpl& context) {
    return getKernelForQuery(context).getSystemDipole(context);
}

std::vector<Vec3> PolarizableMultipoleForceImpl::getElectricField(ContextImpl& context,
                                                                  const std::vector<int>& particles,
                                                                  const std::vector<int>& excludedSources) {
    if (model.penetration)
        requirePlainModel("getElectricField()");
    KernelType& multipoles = getKernelForQuery(context);
    const Validator validator(MultipoleForceName);
    for (const int particle : particles)
        validator.requireIndex("particle index", particle, model.sites.size());
    for (const int source : excludedSources)
        validator.requireIndex("excluded source", source, model.sites.size());
    if (particles.empty())
        return {};
    GivenSources sources = {excludedSources, getDipoles(context).induced};
    for (const int source : excludedSources)
        sources.induced[source] = Vec3();
    std::vector<Vec3> fields = multipoles.evaluateField(context, sources, particles);
    const Vec3 external = rules.evaluate(context).field;
    for (Vec3& field : fields)
        field += external;
    return fields;
}

Matrix3 PolarizableMultipoleForceImpl::getPolarizabilityTensor(ContextImpl& context) {
    requireReadyForQuery(context);
    KernelType& multipoles = chooseKernel(context);
    return probe.measure(context, multipoles, model.sites, rules.evaluate(context));
}

Matrix3 PolarizableMultipoleForceImpl::getVirial(ContextImpl& context) {
    if (model.solvent)
        failInSolvent("getVirial()");
    return getKernelForQuery(context).getVirial(context);
}

double PolarizableMultipoleForceImpl::getDerivative(ContextImpl& context, const std::string& name) {
    return getKernelForQuery(context).getDerivative(context, parameters.findDerivative(name));
}

std::vector<double> PolarizableMultipoleForceImpl::getEnergies(ContextImpl& context, const ParameterStates& states) {
    // Mixing solves needs an energy that is quadratic in the moments alone.
    if (model.solvent || model.penetration)
        return states.evaluate(parameters.getNames(), [&] { return getKernelForQuery(context).getEnergy(context); });
    const std::vector<MultipoleControls> controls = states.collect([&] { return rules.evaluate(context); });
    return computeStateEnergies(context, getKernelForQuery(context), model, controls,
                                states.findNearest(parameters.getNames()));
}

std::vector<EnergyComponents> PolarizableMultipoleForceImpl::getParticleEnergies(ContextImpl& context) {
    requirePlainModel("getParticleEnergies()");
    return shareEnergy(context, getKernelForQuery(context), model, rules.evaluate(context));
}

EnergyComponents PolarizableMultipoleForceImpl::getInteractionEnergy(ContextImpl& context,
                                                                     const std::vector<int>& first,
                                                                     const std::vector<int>& second) {
    requirePlainModel("getInteractionEnergy()");
    KernelType& multipoles = getKernelForQuery(context);
    const auto marks = markGroups(Validator(MultipoleForceName), first, second, model.sites.size());
    return sumEnergyBetween(context, multipoles, model, rules.evaluate(context), marks[0], marks[1]);
}

std::vector<Vec3> PolarizableMultipoleForceImpl::getMolecularDipoles(ContextImpl& context) {
    const std::vector<Vec3> dipoles = getTotalDipoles(context);
    return computeMolecularDipoles(context, owner, model, currentSites(context), dipoles);
}

std::vector<Vec3> PolarizableMultipoleForceImpl::getElectricFieldAtPoints(ContextImpl& context,
                                                                          const std::vector<Vec3>& points) {
    requireUsablePoints(points, "the list");
    if (PolarForceImpl::needsSupercell(context))
        failBeyondHalfBox(MultipoleForceName, "getElectricFieldAtPoints()", boundary);
    const std::vector<Vec3> dipoles = getTotalDipoles(context);
    const MultipoleControls controls = rules.evaluate(context);
    const std::vector<MultipoleSite> sites = currentSites(context);
    const Structure structure(context, boundary.periodic);
    std::vector<PointSource> sources;
    for (int i = 0; i < static_cast<int>(sites.size()); i++)
        sources.push_back({sites[i].charge, dipoles[i], rotateQuadrupole(structure, i, sites[i])});
    std::vector<Vec3> fields = computePointFields(structure, boundary, sources, points);
    for (Vec3& field : fields)
        field += controls.field;
    return fields;
}

VectorSets PolarizableMultipoleForceImpl::getInducedDipoleSets(ContextImpl& context) {
    const std::vector<int> all = listMarked(std::vector<bool>(model.sites.size(), true));
    return getKernelForQuery(context).getSiteValues(context, {all}).induced;
}

} // namespace OpenMMPolar
