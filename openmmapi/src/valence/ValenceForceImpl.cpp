#include "openmmapi/src/valence/ValenceForceImpl.h"
#include "openmmapi/src/core/Validation.h"
#include <algorithm>

namespace OpenMMPolar {

namespace {

void requireSameTopology(const ValenceModel& old, const ValenceModel& changed) {
    const Validator validator(ValenceForceName);
    if (changed.boundary.periodic != old.boundary.periodic)
        validator.fail("the use of periodic boundary conditions has changed", Reinitialize);
    for (const TermDescription& row : getTermTable()) {
        const ValenceTerms &before = old.terms[row.type], &after = changed.terms[row.type];
        if (after.size() != before.size())
            validator.fail("the number of ", row.name, " terms has changed from ", before.size(), " to ", after.size(),
                           Reinitialize);
        for (int i = 0; i < after.size(); i++)
            if (!std::equal(after.particlesOf(i), after.particlesOf(i) + row.numParticles, before.particlesOf(i)))
                validator.forEntry(row.name, i).fail("its particles have changed", Reinitialize);
    }
}

} // namespace

ValenceForceImpl::ValenceForceImpl(const ValenceForce& owner)
    : PolarForceImpl(ValenceForceName, KernelType::Name()), owner(owner) {}

void ValenceForceImpl::initialize(OpenMM::ContextImpl& context) {
    model = createValenceModel(context.getSystem(), owner);
    createKernel<KernelType>(context, model);
}

void ValenceForceImpl::updateParameters(OpenMM::ContextImpl& context) {
    ValenceModel changed = createValenceModel(context.getSystem(), owner);
    if (findKernel() != nullptr)
        requireSameTopology(model, changed);
    requireUpdatable(changed.numParticles);
    updateKernel<KernelType>(context, changed);
    model = std::move(changed);
}

std::vector<std::pair<int, int>> ValenceForceImpl::getBondedParticles() const {
    std::vector<std::pair<int, int>> bonds;
    std::vector<int> particles;
    std::vector<double> unused;
    for (const ValenceForce::TermType type : {ValenceForce::Bond, ValenceForce::UreyBradley}) {
        // OpenMM may ask before initialize(), or after the owner has been edited.
        const ValenceTerms& terms = model.terms[type];
        if (findKernel() != nullptr)
            for (int i = 0; i < terms.size(); i++)
                bonds.emplace_back(terms.particlesOf(i)[0], terms.particlesOf(i)[1]);
        else
            for (int i = 0; i < owner.getNumTerms(type); i++) {
                owner.getTermParameters(type, i, particles, unused);
                bonds.emplace_back(particles[0], particles[1]);
            }
    }
    return bonds;
}

GlobalParameters ValenceForceImpl::readParameters() const {
    return GlobalParameters(ValenceForceName);
}

double ValenceForceImpl::evaluate(OpenMM::ContextImpl& context, bool includeForces, bool includeEnergy) {
    return getKernel<KernelType>().execute(context, includeForces, includeEnergy);
}

EnergyParts ValenceForceImpl::getEnergyParts(OpenMM::ContextImpl& context) {
    requireReadyForQuery(context);
    const KernelType::TermEnergies energies = getKernel<KernelType>().getTermEnergies(context);
    EnergyParts parts;
    for (const TermDescription& row : getTermTable())
        parts[row.energyName] += energies[row.type];
    return parts;
}

Matrix3 ValenceForceImpl::getVirial(OpenMM::ContextImpl& context) {
    requireReadyForQuery(context);
    return getKernel<KernelType>().getVirial(context);
}

} // namespace OpenMMPolar
