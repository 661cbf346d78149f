#include "openmmapi/src/electrostatics/model/TholePairs.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/Validation.h"
#include <map>

namespace OpenMMPolar {

namespace {

struct TholePair {
    int type1 = 0, type2 = 0;
    double thole = 0.0;
};

/** Each atom type that a particle has, with the number 0. */
std::map<int, int> findTypes(const PolarizableMultipoleForce& force) {
    std::map<int, int> numbers;
    for (int i = 0; i < force.getNumMultipoles(); i++) {
        const int type = force.getTholeType(i);
        if (type < -1)
            Validator(MultipoleForceName, "particle", i)
                .fail("the Thole type is ", type, ". Use a number from 0 up, or -1 for none.");
        if (type >= 0)
            numbers.try_emplace(type, 0);
    }
    if (numbers.empty() && force.getNumTholePairs() > 0)
        Validator(MultipoleForceName)
            .fail("there are Thole pairs, but no particle has a type. Give the particles theirs with setTholeType().");
    return numbers;
}

TholePair readPair(const PolarizableMultipoleForce& force, int index) {
    TholePair pair;
    force.getTholePairParameters(index, pair.type1, pair.type2, pair.thole);
    const Validator validator(MultipoleForceName, "Thole pair", index);
    validator.requireNotNegative("first type", pair.type1);
    validator.requireNotNegative("second type", pair.type2);
    validator.requireNotNegative("Thole parameter", pair.thole);
    return pair;
}

} // namespace

void readTholePairs(const PolarizableMultipoleForce& force, MultipoleModel& model) {
    std::map<int, int> numbers = findTypes(force);
    std::vector<TholePair> pairs;
    for (int i = 0; i < force.getNumTholePairs(); i++) {
        const TholePair pair = readPair(force, i);
        if (numbers.count(pair.type1) == 0 || numbers.count(pair.type2) == 0)
            continue;
        for (const int type : {pair.type1, pair.type2})
            if (numbers[type] == 0)
                numbers[type] = model.numTholeTypes++;
        pairs.push_back({numbers[pair.type1], numbers[pair.type2], pair.thole});
    }
    if (pairs.empty())
        return;
    if (model.numTholeTypes > MaxTholeTypes)
        Validator(MultipoleForceName)
            .fail("the Thole pairs join ", model.numTholeTypes - 1, " types of particles, but the limit is ",
                  MaxTholeTypes - 1, ". Give equivalent particles the same type.");

    const auto size = static_cast<std::size_t>(model.numTholeTypes);
    model.pairTholes.assign(size * size, -1.0);
    for (const auto& [first, second, thole] : pairs)
        model.pairTholes[first * size + second] = model.pairTholes[second * size + first] = thole;
    for (int i = 0; i < force.getNumMultipoles(); i++)
        model.sites[i].tholeType = numbers[force.getTholeType(i)];
}

} // namespace OpenMMPolar
