#include "openmmapi/src/core/GlobalParameters.h"
#include <algorithm>
#include <cmath>
#include <utility>

namespace OpenMMPolar {

GlobalParameters::GlobalParameters(const char* forceName, std::map<std::string, double> defaults)
    : validator(forceName), defaults(std::move(defaults)) {
    for (const auto& entry : this->defaults)
        names.push_back(entry.first);
}

void GlobalParameters::addDerivative(const std::string& name) {
    indexOf(validator, name);
    if (std::find(derivativeNames.begin(), derivativeNames.end(), name) == derivativeNames.end())
        derivativeNames.push_back(name);
}

int GlobalParameters::indexOf(const Validator& user, const std::string& name) const {
    const auto found = std::lower_bound(names.begin(), names.end(), name);
    if (found == names.end() || *found != name)
        user.fail("'", name, "' is not a global parameter of this force. Add it with addGlobalParameter().");
    return static_cast<int>(found - names.begin());
}

std::vector<double> GlobalParameters::readValues(const OpenMM::ContextImpl& context) const {
    std::vector<double> values;
    for (const std::string& name : names) {
        values.push_back(context.getParameters().at(name));
        if (!std::isfinite(values.back()))
            validator.fail("the parameter '", name, "' is ", values.back(), ". Set it to a finite number.");
    }
    return values;
}

int GlobalParameters::findDerivative(const std::string& name) const {
    const auto found = std::find(derivativeNames.begin(), derivativeNames.end(), name);
    if (found == derivativeNames.end())
        validator.fail("the energy is not differentiated by '", name,
                       "'. Call addEnergyParameterDerivative() before creating the Context.");
    return static_cast<int>(found - derivativeNames.begin());
}

void GlobalParameters::requireSameAs(const GlobalParameters& inContext) const {
    if (names != inContext.names || derivativeNames != inContext.derivativeNames)
        validator.fail("the global parameters or the derivatives have changed", Reinitialize);
}

} // namespace OpenMMPolar
