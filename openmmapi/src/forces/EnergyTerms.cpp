#include "openmmpolar/EnergyTerms.h"
#include "openmm/NonbondedForce.h"
#include "openmm/VerletIntegrator.h"
#include "openmm/serialization/XmlSerializer.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/forces/ForceSelection.h"
#include "openmmapi/src/interop/privates/OpenMMPrivates.h"
#include <cmath>
#include <memory>

using namespace OpenMM;

namespace OpenMMPolar {

namespace {

constexpr Validator validator("getEnergyTerms");
constexpr std::size_t NumForceGroups = 32;

/** The forces of one name, which are not the plugin's. */
struct Term {
    std::string name;
    std::vector<const Force*> forces;
    unsigned groups = 0;
};

/** Adds the energies of up to NumForceGroups terms, from a Context in which copies of each have a group to themselves.
 */
void addFromCopies(ContextImpl& context, const std::vector<Term>& terms, EnergyParts& energies) {
    System system;
    for (int particle = 0; particle < context.getSystem().getNumParticles(); particle++)
        system.addParticle(context.getSystem().getParticleMass(particle));
    const PeriodicBox defaultBox = getDefaultBox(context.getSystem()), box = getCurrentBox(context);
    system.setDefaultPeriodicBoxVectors(defaultBox[0], defaultBox[1], defaultBox[2]);
    for (std::size_t group = 0; group < terms.size(); group++)
        for (const Force* force : terms[group].forces) {
            Force& copy = system.getForce(system.addForce(XmlSerializer::clone<Force>(*force)));
            copy.setForceGroup(static_cast<int>(group));
            if (auto* nonbonded = dynamic_cast<NonbondedForce*>(&copy))
                nonbonded->setReciprocalSpaceForceGroup(-1);
        }

    VerletIntegrator integrator(0.001);
    const std::unique_ptr<Context> apart(context.createLinkedContext(system, integrator));
    std::vector<Vec3> positions;
    context.getPositions(positions);
    apart->setPeriodicBoxVectors(box[0], box[1], box[2]);
    apart->setPositions(positions);
    for (const auto& [name, value] : context.getParameters())
        if (apart->getParameters().count(name) > 0)
            apart->setParameter(name, value);
    for (std::size_t group = 0; group < terms.size(); group++)
        energies[terms[group].name] = evaluateOthers(getImplOf(*apart), {}, 1U << group);
}

/** The energies of terms that share force groups. Their sum must be that of the Context, in kJ/mol. */
EnergyParts separate(ContextImpl& context, const std::vector<Term>& terms, double expected) {
    EnergyParts energies;
    for (std::size_t first = 0; first < terms.size(); first += NumForceGroups)
        addFromCopies(context, {&terms[first], terms.data() + std::min(first + NumForceGroups, terms.size())},
                      energies);
    double sum = 0.0, size = 1.0;
    for (const auto& [name, energy] : energies) {
        sum += energy;
        size += std::abs(energy);
    }
    if (std::abs(sum - expected) > 1e-4 * size)
        validator.fail("the forces that share force groups, such as ", terms[0].name, ", have ", expected,
                       " kJ/mol in the Context, but copies of them have ", sum,
                       " kJ/mol. If one has been changed, call its updateParametersInContext(). Otherwise give each "
                       "its own force group.");
    return energies;
}

} // namespace

std::map<std::string, double> getEnergyTerms(Context& context) {
    ContextImpl& impl = getImplOf(context);
    requirePositions(validator, impl);
    EnergyParts energies;
    std::vector<PolarForceImpl*> ours;
    std::map<std::string, Term> others;
    for (ForceImpl* force : impl.getForceImpls()) {
        const Force& owner = force->getOwner();
        if (auto* polar = dynamic_cast<PolarForceImpl*>(force)) {
            ours.push_back(polar);
            for (const auto& [part, energy] : polar->getEnergyParts(impl))
                energies[part] += energy;
        } else if (groupsOf(owner) != 0) {
            Term& term = others.try_emplace(owner.getName(), Term{owner.getName(), {}}).first->second;
            term.forces.push_back(&owner);
            term.groups |= groupsOf(owner);
        }
    }

    unsigned used = 0, shared = 0;
    for (const auto& [name, term] : others) {
        shared |= used & term.groups;
        used |= term.groups;
    }
    std::vector<Term> mixed;
    unsigned mixedGroups = 0;
    for (const auto& [name, term] : others) {
        if ((term.groups & shared) == 0) {
            energies[name] += evaluateOthers(impl, ours, term.groups);
        } else {
            mixed.push_back(term);
            mixedGroups |= term.groups;
        }
    }
    if (!mixed.empty())
        for (const auto& [name, energy] : separate(impl, mixed, evaluateOthers(impl, ours, mixedGroups)))
            energies[name] += energy;
    return energies;
}

} // namespace OpenMMPolar
