#include "openmmpolar/Energies.h"
#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/core/Validation.h"
#include "openmmapi/src/forces/ForceSelection.h"
#include "openmmapi/src/interop/privates/OpenMMPrivates.h"
#include <cmath>
#if __has_include("openmm/PythonForce.h") // from OpenMM 8.5 on
#include "openmm/PythonForce.h"
#endif

using namespace OpenMM;

namespace OpenMMPolar {

namespace {

constexpr Validator validator("getEnergies");

std::vector<std::string> namesOf(const ParameterStates::Values& values) {
    std::vector<std::string> names;
    for (const auto& [name, value] : values)
        names.push_back(name);
    return names;
}

void checkState(const ContextImpl& context, const ParameterStates::Values& state, int index) {
    for (const auto& [name, value] : state) {
        if (context.getParameters().count(name) == 0) {
            std::string known;
            for (const std::string& other : namesOf(context.getParameters()))
                known += (known.empty() ? "" : ", ") + other;
            validator.forEntry("state", index)
                .fail("the Context has no parameter '", name, "'. ", known.empty() ? "It has none" : "Use one of ",
                      known, ".");
        }
        if (!std::isfinite(value))
            validator.forEntry("state", index).fail("the parameter '", name, "' is ", value, ". Give a finite number.");
    }
}

/** The parameters that the energy of a force may depend on. */
std::vector<std::string> parametersOf([[maybe_unused]] const ContextImpl& context, ForceImpl& force) {
#if __has_include("openmm/PythonForce.h")
    // A PythonForce's function is given all of them, whichever it has declared.
    if (dynamic_cast<const PythonForce*>(&force.getOwner()) != nullptr)
        return namesOf(context.getParameters());
#endif
    return namesOf(force.getDefaultParameters());
}

} // namespace

std::vector<double> getEnergies(Context& context, const std::vector<std::map<std::string, double>>& states) {
    ContextImpl& impl = getImplOf(context);
    for (std::size_t k = 0; k < states.size(); k++)
        checkState(impl, states[k], static_cast<int>(k));
    requirePositions(validator, impl);
    std::vector<double> totals(states.size());
    if (states.empty())
        return totals;
    const auto add = [&](const std::vector<double>& energies) {
        std::transform(totals.begin(), totals.end(), energies.begin(), totals.begin(), std::plus());
    };

    const ParameterStates lent(impl, states);
    std::vector<PolarForceImpl*> ours;
    unsigned groups = 0, varyingGroups = 0;
    std::vector<std::string> ofOthers;
    for (ForceImpl* force : impl.getForceImpls()) {
        if (auto* polar = dynamic_cast<PolarForceImpl*>(force)) {
            ours.push_back(polar);
            add(polar->getEnergies(impl, lent));
        } else if (const unsigned own = groupsOf(force->getOwner()); own != 0) {
            const std::vector<std::string> names = parametersOf(impl, *force);
            groups |= own;
            varyingGroups |= lent.varies(names) ? own : 0;
            ofOthers.insert(ofOthers.end(), names.begin(), names.end());
        }
    }
    if (const unsigned fixedGroups = groups & ~varyingGroups; fixedGroups != 0)
        add(lent.evaluate({}, [&] { return evaluateOthers(impl, ours, fixedGroups); }));
    if (varyingGroups != 0)
        add(lent.evaluate(ofOthers, [&] { return evaluateOthers(impl, ours, varyingGroups); }));

    const auto isUndefined = [](double energy) { return !std::isfinite(energy); };
    if (std::any_of(totals.begin(), totals.end(), isUndefined))
        requireUsablePositions({impl, false});
    std::replace_if(totals.begin(), totals.end(), isUndefined, NoEnergy);
    return totals;
}

} // namespace OpenMMPolar
