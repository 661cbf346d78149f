#include "openmmapi/src/electrostatics/penetration/PenetrationForceImpl.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/electrostatics/penetration/PenetrationModels.h"

using OpenMM::ContextImpl;

namespace OpenMMPolar {

namespace {

using Base = PolarizableMultipoleForceImpl;

template <class T>
std::vector<T> joined(std::vector<T> first, const std::vector<T>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

} // namespace

void PenetrationForceImpl::completeModel(MultipoleModel& created) const {
    addPenetration(owner, created);
}

void PenetrationForceImpl::initialize(ContextImpl& context) {
    Base::initialize(context);
    terms = findOverlapTerms(owner);
    if (terms == decltype(terms){})
        return;
    overlap = std::make_unique<OverlapImpl>(owner, terms);
    overlap->initialize(context);
}

void PenetrationForceImpl::updateParameters(ContextImpl& context) {
    const std::array<bool, NumOverlapTerms> present = findOverlapTerms(owner);
    for (int term = 0; term < NumOverlapTerms; term++)
        if (present[term] && !terms[term])
            Validator(PenetrationForceName)
                .fail("the force has gained repulsion, dispersion or charge transfer", Reinitialize);
    if (overlap)
        overlap->updateParameters(context, [&] { Base::updateParameters(context); });
    else
        Base::updateParameters(context);
}

double PenetrationForceImpl::evaluate(ContextImpl& context, bool includeForces, bool includeEnergy) {
    const double electrostatics = Base::evaluate(context, includeForces, includeEnergy);
    return electrostatics + (overlap ? overlap->calcForcesAndEnergy(context, includeForces, includeEnergy, -1) : 0.0);
}

EnergyComponents PenetrationForceImpl::getEnergyComponents(ContextImpl& context) {
    if (overlap)
        Validator(PenetrationForceName)
            .fail("getEnergyComponents() has no place for repulsion, dispersion and charge transfer. Call "
                  "getEnergyTerms().");
    return Base::getEnergyComponents(context);
}

EnergyParts PenetrationForceImpl::getEnergyParts(ContextImpl& context) {
    EnergyParts parts = Base::getEnergyParts(context);
    if (overlap)
        parts.merge(overlap->getEnergyParts(context));
    return parts;
}

std::vector<double> PenetrationForceImpl::getEnergies(ContextImpl& context, const ParameterStates& states) {
    std::vector<double> energies = Base::getEnergies(context, states);
    const double shared = overlap ? energyOrInfinity([&] { return overlap->getEnergy(context); }) : 0.0;
    for (double& energy : energies)
        energy += shared;
    return energies;
}

Matrix3 PenetrationForceImpl::getVirial(ContextImpl& context) {
    const Matrix3 own = Base::getVirial(context), other = overlap ? overlap->getVirial(context) : Matrix3();
    return {own[0] + other[0], own[1] + other[1], own[2] + other[2]};
}

std::vector<PolarKernel*> PenetrationForceImpl::listKernels() const {
    return overlap ? joined(Base::listKernels(), overlap->listKernels()) : Base::listKernels();
}

std::vector<ContextImpl*> PenetrationForceImpl::listLinkedContexts() const {
    return overlap ? joined(Base::listLinkedContexts(), overlap->listLinkedContexts()) : Base::listLinkedContexts();
}

bool PenetrationForceImpl::needsSupercell(ContextImpl& context) const {
    return Base::needsSupercell(context) || (overlap && overlap->needsSupercell(context));
}

std::pair<double, std::array<int, 3>> PenetrationForceImpl::getDispersionMesh() const {
    if (!overlap || !overlap->getModel().boundary.hasMesh())
        Validator(PenetrationForceName)
            .fail("this Context has no mesh for dispersion. Give the particles dispersion, and set the nonbonded "
                  "method to PME before creating it.");
    return {overlap->getModel().ewaldAlpha, overlap->getGrid()};
}

} // namespace OpenMMPolar
