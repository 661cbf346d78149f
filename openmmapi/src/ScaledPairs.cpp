#include "ScaledPairs.h"
#include "Validation.h"
#include "openmmpolar/internal/Constants.h"
#include <algorithm>
#include <array>
#include <climits>
#include <numeric>

namespace OpenMMPolar {

namespace {

using Force = PolarizableMultipoleForce;

constexpr int NumRelations = Force::CovalentEnd;
static_assert(MaxParticles <= INT_MAX / NumRelations, "a particle and a relation are packed into one int");

/** Checks every map, and calls visit(first, second, relation) with first < second for each entry that scales. */
template <class Visitor>
void forEachRelation(const Force& force, Visitor visit) {
    constexpr std::array<const char*, NumRelations> EntryNames = {"Covalent12 index",
                                                                  "Covalent13 index",
                                                                  "Covalent14 index",
                                                                  "Covalent15 index",
                                                                  "PolarizationCovalent11 index",
                                                                  "PolarizationCovalent12 index",
                                                                  "PolarizationCovalent13 index",
                                                                  "PolarizationCovalent14 index"};
    const int numParticles = force.getNumMultipoles();
    std::vector<std::vector<int>> maps;
    for (int i = 0; i < numParticles; i++) {
        const Validator validator(MultipoleForceName, "particle", i);
        force.getCovalentMaps(i, maps);
        for (int relation = 0; relation < NumRelations; relation++)
            for (const int j : maps[relation]) {
                validator.requireIndex(EntryNames[relation], j, numParticles);
                if (j != i && relation <= Force::PolarizationCovalent11)
                    visit(std::min(i, j), std::max(i, j), relation);
            }
    }
}

/** AMOEBA's scale factors. relations has one bit for each CovalentType that holds. */
ScaledPair scalePair(int first, int second, unsigned relations) {
    const auto holds = [relations](Force::CovalentType relation) { return (relations >> relation & 1U) != 0; };
    const bool sameGroup = holds(Force::PolarizationCovalent11);
    const double direct = sameGroup ? 0.0 : 1.0;
    if (holds(Force::Covalent12) || holds(Force::Covalent13))
        return {first, second, 0.0, 0.0, direct};
    if (holds(Force::Covalent14))
        return {first, second, 0.4, sameGroup ? 0.5 : 1.0, direct};
    return {first, second, holds(Force::Covalent15) ? 0.8 : 1.0, 1.0, direct};
}

} // namespace

std::vector<ScaledPair> findScaledPairs(const Force& force) {
    // A counting sort by the first particle keeps this linear.
    const int numParticles = force.getNumMultipoles();
    std::vector<std::ptrdiff_t> rowStarts(numParticles + 1);
    forEachRelation(force, [&](int first, int /*second*/, int /*relation*/) { rowStarts[first]++; });
    std::partial_sum(rowStarts.begin(), rowStarts.end(), rowStarts.begin());
    std::vector<int> entries(rowStarts.back());
    forEachRelation(force, [&](int first, int second, int relation) {
        entries[--rowStarts[first]] = second * NumRelations + relation;
    });

    std::vector<ScaledPair> pairs;
    for (int first = 0; first < numParticles; first++) {
        auto entry = entries.begin() + rowStarts[first];
        const auto rowEnd = entries.begin() + rowStarts[first + 1];
        std::sort(entry, rowEnd);
        while (entry != rowEnd) {
            const int second = *entry / NumRelations;
            unsigned relations = 0;
            for (; entry != rowEnd && *entry / NumRelations == second; ++entry)
                relations |= 1U << (*entry % NumRelations);
            pairs.push_back(scalePair(first, second, relations));
        }
    }
    return pairs;
}

} // namespace OpenMMPolar
