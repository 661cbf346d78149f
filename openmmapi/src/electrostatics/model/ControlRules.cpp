#include "openmmapi/src/electrostatics/model/ControlRules.h"
#include "openmmapi/src/core/SortedLists.h"
#include "openmmapi/src/core/Validation.h"
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace OpenMMPolar {

namespace {

/** Each product's value, and its derivative by one parameter (none for -1). Exact where a value is zero. */
std::pair<std::vector<double>, std::vector<double>> multiplyOut(const std::vector<std::vector<int>>& products,
                                                                const std::vector<double>& values, int parameter) {
    std::vector<double> results(products.size(), 1.0), slopes(products.size(), 0.0);
    for (std::size_t group = 0; group < products.size(); group++) {
        for (const int index : products[group]) {
            slopes[group] = slopes[group] * values[index] + (index == parameter ? results[group] : 0.0);
            results[group] *= values[index];
        }
        if (!std::isfinite(results[group]) || !std::isfinite(slopes[group]))
            Validator(MultipoleForceName)
                .fail("the product of the ", products[group].size(),
                      " global parameters that scale a particle overflows. Set them to smaller values.");
    }
    return {std::move(results), std::move(slopes)};
}

} // namespace

ControlRules::Grouping::Grouping(std::vector<Product> productOfParticle) {
    std::map<Product, int> groups = {{Product(), 0}};
    for (Product& product : productOfParticle) {
        std::sort(product.begin(), product.end());
        const auto [entry, isNew] = groups.try_emplace(product, static_cast<int>(products.size()));
        if (isNew)
            products.push_back(product);
        groupOfParticle.push_back(entry->second);
    }
}

ControlRules::ControlRules(const PolarizableMultipoleForce& force) : parameters(readGlobalParameters(force)) {
    readScalings(force);
    std::array<std::string, 3> fieldNames;
    force.getExternalFieldParameters(fieldNames[0], fieldNames[1], fieldNames[2]);
    for (int axis = 0; axis < 3; axis++)
        field[axis] = findParameter(Validator(MultipoleForceName, "external field component", axis), fieldNames[axis]);
}

/** The index of a parameter, or -1 for the empty name. */
int ControlRules::findParameter(const Validator& validator, const std::string& name) const {
    return name.empty() ? -1 : parameters.indexOf(validator, name);
}

GlobalParameters readGlobalParameters(const PolarizableMultipoleForce& force) {
    std::map<std::string, double> defaults;
    for (int i = 0; i < force.getNumGlobalParameters(); i++) {
        const Validator validator(MultipoleForceName, "global parameter", i);
        const std::string& name = force.getGlobalParameterName(i);
        const double value = force.getGlobalParameterDefaultValue(i);
        if (name.empty())
            validator.fail("the name is empty. Set one.");
        validator.requireFinite(concat("default value of '", name, "'").c_str(), value);
        const double earlier = defaults.try_emplace(name, value).first->second;
        if (earlier != value)
            validator.fail("'", name, "' has the default values ", earlier, " and ", value, ". Add it only once.");
    }
    GlobalParameters parameters(MultipoleForceName, std::move(defaults));
    for (int i = 0; i < force.getNumEnergyParameterDerivatives(); i++)
        parameters.addDerivative(force.getEnergyParameterDerivativeName(i));
    return parameters;
}

void ControlRules::readScalings(const PolarizableMultipoleForce& force) {
    if (force.getNumParticleScalings() == 0)
        return;
    std::vector<Product> ofMoments(force.getNumMultipoles()), ofPolarizabilities(force.getNumMultipoles());
    std::vector<int> particles;
    std::string momentName, polarizabilityName;
    for (int i = 0; i < force.getNumParticleScalings(); i++) {
        const Validator validator(MultipoleForceName, "particle scaling", i);
        force.getParticleScalingParameters(i, particles, momentName, polarizabilityName);
        const int moment = findParameter(validator, momentName);
        const int polarizability = findParameter(validator, polarizabilityName);
        sortDistinct(particles);
        for (const int particle : particles) {
            validator.requireIndex("particle index", particle, ofMoments.size());
            if (moment >= 0)
                ofMoments[particle].push_back(moment);
            if (polarizability >= 0)
                ofPolarizabilities[particle].push_back(polarizability);
        }
    }
    moments = Grouping(std::move(ofMoments));
    polarizabilities = Grouping(std::move(ofPolarizabilities));
}

void ControlRules::fillIn(MultipoleModel& model) const {
    for (std::size_t i = 0; i < moments.groupOfParticle.size(); i++) {
        model.sites[i].momentGroup = moments.groupOfParticle[i];
        model.sites[i].polarizabilityGroup = polarizabilities.groupOfParticle[i];
    }
    model.numMomentGroups = static_cast<int>(moments.products.size());
    model.numPolarizabilityGroups = static_cast<int>(polarizabilities.products.size());
    model.hasField = *std::max_element(field.begin(), field.end()) >= 0;
    model.derivativeNames = parameters.getDerivativeNames();
}

std::vector<double> ControlRules::readValues(const OpenMM::ContextImpl& context) const {
    const Validator validator(MultipoleForceName);
    std::vector<double> values = parameters.readValues(context);
    for (const Product& product : polarizabilities.products)
        for (const int index : product)
            if (values[index] < 0.0)
                validator.fail("the parameter '", parameters.getName(index), "' is ", values[index],
                               ", but it scales a polarizability. Set it to a number that is not negative.");
    return values;
}

MultipoleControls ControlRules::evaluate(const OpenMM::ContextImpl& context) const {
    const std::vector<double> values = readValues(context);
    MultipoleControls controls;
    controls.momentFactors = multiplyOut(moments.products, values, -1).first;
    controls.polarizabilityFactors = multiplyOut(polarizabilities.products, values, -1).first;
    for (int axis = 0; axis < 3; axis++)
        controls.field[axis] = field[axis] < 0 ? 0.0 : values[field[axis]];
    for (const std::string& name : parameters.getDerivativeNames()) {
        const int parameter = findParameter(Validator(MultipoleForceName), name);
        Slopes& slopes = controls.slopes.emplace_back();
        slopes.momentFactors = multiplyOut(moments.products, values, parameter).second;
        slopes.polarizabilityFactors = multiplyOut(polarizabilities.products, values, parameter).second;
        for (int axis = 0; axis < 3; axis++)
            slopes.field[axis] = field[axis] == parameter ? 1.0 : 0.0;
    }
    return controls;
}

} // namespace OpenMMPolar
