#include "openmmapi/src/vdw/VdwTypes.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/interop/IdleValues.h"
#include <cmath>
#include <string>

namespace OpenMMPolar {

namespace {

using Type = VdwTypes::Type;

double square(double x) {
    return x * x;
}

double cube(double x) {
    return x * x * x;
}

double ratioOrZero(double numerator, double denominator) {
    return denominator == 0.0 ? 0.0 : numerator / denominator;
}

/** The rules give the pair's distance from two radii, hence the factors of 2. */
VdwTypes::Rule findSigmaRule(const std::string& name) {
    if (name == "ARITHMETIC")
        return [](const Type& a, const Type& b) { return a.sigma + b.sigma; };
    if (name == "GEOMETRIC")
        return [](const Type& a, const Type& b) { return 2 * std::sqrt(a.sigma * b.sigma); };
    if (name == "CUBIC-MEAN")
        return [](const Type& a, const Type& b) {
            return 2 * ratioOrZero(cube(a.sigma) + cube(b.sigma), square(a.sigma) + square(b.sigma));
        };
    Validator(VdwForceName)
        .fail("the sigma combining rule '", name, "' is unknown. Use ARITHMETIC, GEOMETRIC or CUBIC-MEAN.");
}

VdwTypes::Rule findEpsilonRule(const std::string& name) {
    if (name == "ARITHMETIC")
        return [](const Type& a, const Type& b) { return (a.epsilon + b.epsilon) / 2; };
    if (name == "GEOMETRIC")
        return [](const Type& a, const Type& b) { return std::sqrt(a.epsilon * b.epsilon); };
    if (name == "HARMONIC")
        return
            [](const Type& a, const Type& b) { return ratioOrZero(2 * a.epsilon * b.epsilon, a.epsilon + b.epsilon); };
    if (name == "HHG")
        return [](const Type& a, const Type& b) {
            return ratioOrZero(4 * a.epsilon * b.epsilon, square(std::sqrt(a.epsilon) + std::sqrt(b.epsilon)));
        };
    if (name == "W-H")
        return [](const Type& a, const Type& b) {
            return ratioOrZero(2 * std::sqrt(a.epsilon * b.epsilon) * cube(a.sigma * b.sigma),
                               square(cube(a.sigma)) + square(cube(b.sigma)));
        };
    Validator(VdwForceName)
        .fail("the epsilon combining rule '", name, "' is unknown. Use ARITHMETIC, GEOMETRIC, HARMONIC, W-H or HHG.");
}

/** Stores both orders of a pair. Kernels divide by sigma, so a pair of size zero becomes one of depth zero. */
void setPair(std::vector<VdwPairParameters>& table, std::size_t size, int a, int b, const VdwPairParameters& pair) {
    table[a * size + b] = table[b * size + a] = pair.sigma > 0.0 ? pair : VdwPairParameters();
}

} // namespace

VdwTypes::VdwTypes(const BufferedVdwForce& force)
    : force(force), sigmaRule(findSigmaRule(force.getSigmaCombiningRule())),
      epsilonRule(findEpsilonRule(force.getEpsilonCombiningRule())), declared(force.getNumParticleTypes()),
      numberOfDeclared(declared.size(), -1) {
    IdleValues::refuse(force);
    for (int i = 0; i < force.getNumParticleTypes(); i++) {
        force.getParticleTypeParameters(i, declared[i].sigma, declared[i].epsilon);
        check(Validator(VdwForceName, "type", i), declared[i]);
    }
}

void VdwTypes::check(const Validator& validator, const Type& type) const {
    validator.requireNotNegative("sigma", type.sigma);
    validator.requireNotNegative("epsilon", type.epsilon);
    if (type.sigma == 0.0 && force.getPotentialFunction() == BufferedVdwForce::Buffered147)
        validator.fail("the sigma is 0, which Buffered147 does not allow. To turn the interaction off, use a positive "
                       "sigma and an epsilon of 0.");
}

int VdwTypes::add(const Validator& particle, const Type& type) {
    if (getNumInUse() == MaxVdwTypes)
        particle.fail("its sigma and epsilon make more than ", MaxVdwTypes,
                      " different types, which is the limit. Let particles share their parameters.");
    inUse.push_back(type);
    return getNumInUse() - 1;
}

int VdwTypes::useType(const Validator& particle, int typeIndex) {
    particle.requireIndex("type index", typeIndex, declared.size());
    int& number = numberOfDeclared[typeIndex];
    if (number < 0)
        number = add(particle, declared[typeIndex]);
    return number;
}

int VdwTypes::useParameters(const Validator& particle, double sigma, double epsilon) {
    check(particle, {sigma, epsilon});
    const auto [entry, isNew] = numberOfParameters.try_emplace({sigma, epsilon});
    if (isNew)
        entry->second = add(particle, {sigma, epsilon});
    return entry->second;
}

std::vector<VdwPairParameters> VdwTypes::combine() const {
    std::vector<VdwPairParameters> table(inUse.size() * inUse.size());
    for (int a = 0; a < getNumInUse(); a++)
        for (int b = a; b < getNumInUse(); b++) {
            const Type &first = inUse[a], &second = inUse[b];
            const VdwPairParameters pair = {sigmaRule(first, second), epsilonRule(first, second)};
            if (!std::isfinite(pair.sigma) || !std::isfinite(pair.epsilon))
                Validator(VdwForceName)
                    .fail("combining sigma ", first.sigma, " and epsilon ", first.epsilon, " with sigma ", second.sigma,
                          " and epsilon ", second.epsilon, " overflows. Give sigma in nm and epsilon in kJ/mol.");
            setPair(table, inUse.size(), a, b, pair);
        }
    applyTypePairs(table);
    return table;
}

void VdwTypes::applyTypePairs(std::vector<VdwPairParameters>& table) const {
    for (int i = 0; i < force.getNumTypePairs(); i++) {
        int type1 = 0, type2 = 0;
        VdwPairParameters pair;
        force.getTypePairParameters(i, type1, type2, pair.sigma, pair.epsilon);
        const Validator validator(VdwForceName, "type pair", i);
        validator.requireIndex("type index", type1, declared.size());
        validator.requireIndex("type index", type2, declared.size());
        check(validator, {pair.sigma, pair.epsilon});
        if (numberOfDeclared[type1] >= 0 && numberOfDeclared[type2] >= 0)
            setPair(table, inUse.size(), numberOfDeclared[type1], numberOfDeclared[type2], pair);
    }
}

} // namespace OpenMMPolar
