// The settings of PolarizableMultipoleForce that AmoebaMultipoleForce does not have.

#include "openmmapi/src/core/Validation.h"
#include "openmmpolar/PolarizableMultipoleForce.h"
#include <algorithm>

namespace OpenMMPolar {

namespace {

constexpr Validator validator(MultipoleForceName);

template <class Entry>
int append(std::vector<Entry>& list, const Entry& entry) {
    list.push_back(entry);
    return static_cast<int>(list.size()) - 1;
}

void requireScalingName(const std::string& multipoles, const std::string& polarizability) {
    if (multipoles.empty() && polarizability.empty())
        validator.fail("the particle scaling names no global parameter. Name one for the multipoles, for the "
                       "polarizability, or for each.");
}

} // namespace

void PolarizableMultipoleForce::getScaleFactors(ScaleFactorType type, std::vector<double>& factors) const {
    validator.requireEnum("scale factor type", type, MutualScale);
    factors.assign(scaleFactors[type].begin(), scaleFactors[type].end());
}

void PolarizableMultipoleForce::setScaleFactors(ScaleFactorType type, const std::vector<double>& factors) {
    validator.requireEnum("scale factor type", type, MutualScale);
    validator.requireLength("list of scale factors", factors.size(), scaleFactors[type].size());
    std::copy(factors.begin(), factors.end(), scaleFactors[type].begin());
}

int PolarizableMultipoleForce::getTholeType(int index) const {
    return validator.entryOf(multipoles, "particle index", index).tholeType;
}

void PolarizableMultipoleForce::setTholeType(int index, int type) {
    validator.entryOf(multipoles, "particle index", index).tholeType = type;
}

int PolarizableMultipoleForce::getNumTholePairs() const {
    return static_cast<int>(tholePairs.size());
}

int PolarizableMultipoleForce::addTholePair(int type1, int type2, double thole) {
    return append(tholePairs, {type1, type2, thole});
}

void PolarizableMultipoleForce::getTholePairParameters(int index, int& type1, int& type2, double& thole) const {
    const TholePair& pair = validator.entryOf(tholePairs, "Thole pair index", index);
    type1 = pair.type1;
    type2 = pair.type2;
    thole = pair.thole;
}

void PolarizableMultipoleForce::setTholePairParameters(int index, int type1, int type2, double thole) {
    validator.entryOf(tholePairs, "Thole pair index", index) = {type1, type2, thole};
}

int PolarizableMultipoleForce::getNumGlobalParameters() const {
    return static_cast<int>(globalParameters.size());
}

int PolarizableMultipoleForce::addGlobalParameter(const std::string& name, double defaultValue) {
    return append(globalParameters, {name, defaultValue});
}

const std::string& PolarizableMultipoleForce::getGlobalParameterName(int index) const {
    return validator.entryOf(globalParameters, "global parameter index", index).name;
}

void PolarizableMultipoleForce::setGlobalParameterName(int index, const std::string& name) {
    validator.entryOf(globalParameters, "global parameter index", index).name = name;
}

double PolarizableMultipoleForce::getGlobalParameterDefaultValue(int index) const {
    return validator.entryOf(globalParameters, "global parameter index", index).defaultValue;
}

void PolarizableMultipoleForce::setGlobalParameterDefaultValue(int index, double defaultValue) {
    validator.entryOf(globalParameters, "global parameter index", index).defaultValue = defaultValue;
}

int PolarizableMultipoleForce::getNumEnergyParameterDerivatives() const {
    return static_cast<int>(derivatives.size());
}

void PolarizableMultipoleForce::addEnergyParameterDerivative(const std::string& name) {
    const auto found = std::find_if(globalParameters.begin(), globalParameters.end(),
                                    [&](const GlobalParameter& parameter) { return parameter.name == name; });
    if (found == globalParameters.end())
        validator.fail("there is no derivative by '", name,
                       "', which is not a global parameter of this force. Call addGlobalParameter() first.");
    const int index = static_cast<int>(found - globalParameters.begin());
    if (std::find(derivatives.begin(), derivatives.end(), index) == derivatives.end())
        derivatives.push_back(index);
}

const std::string& PolarizableMultipoleForce::getEnergyParameterDerivativeName(int index) const {
    return globalParameters[validator.entryOf(derivatives, "derivative index", index)].name;
}

int PolarizableMultipoleForce::getNumParticleScalings() const {
    return static_cast<int>(scalings.size());
}

int PolarizableMultipoleForce::addParticleScaling(const std::vector<int>& particles, const std::string& multipoles,
                                                  const std::string& polarizability) {
    requireScalingName(multipoles, polarizability);
    return append(scalings, {particles, multipoles, polarizability});
}

void PolarizableMultipoleForce::getParticleScalingParameters(int index, std::vector<int>& particles,
                                                             std::string& multipoles,
                                                             std::string& polarizability) const {
    const ParticleScaling& scaling = validator.entryOf(scalings, "particle scaling index", index);
    particles = scaling.particles;
    multipoles = scaling.momentName;
    polarizability = scaling.polarizabilityName;
}

void PolarizableMultipoleForce::setParticleScalingParameters(int index, const std::vector<int>& particles,
                                                             const std::string& multipoles,
                                                             const std::string& polarizability) {
    requireScalingName(multipoles, polarizability);
    validator.entryOf(scalings, "particle scaling index", index) = {particles, multipoles, polarizability};
}

void PolarizableMultipoleForce::getExternalFieldParameters(std::string& xName, std::string& yName,
                                                           std::string& zName) const {
    xName = fieldNames[0];
    yName = fieldNames[1];
    zName = fieldNames[2];
}

void PolarizableMultipoleForce::setExternalFieldParameters(const std::string& xName, const std::string& yName,
                                                           const std::string& zName) {
    fieldNames = {xName, yName, zName};
}

} // namespace OpenMMPolar
