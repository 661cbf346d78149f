#include "openmmapi/src/electrostatics/model/ScaledPairs.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/Validation.h"
#include <algorithm>
#include <array>
#include <climits>
#include <numeric>

namespace OpenMMPolar {

namespace {

using Force = PolarizableMultipoleForce;

constexpr int NumRelations = Force::CovalentEnd;
static_assert(MaxParticles <= INT_MAX / NumRelations, "a particle and a relation are packed into one int");

/** Checks every map, and calls visit(first, second, relation) with first < second for each entry up to a relation. */
template <class Visitor>
void forEachRelation(const Force& force, int lastRelation, Visitor visit) {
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
                if (j != i && relation <= lastRelation)
                    visit(std::min(i, j), std::max(i, j), relation);
            }
    }
}

/** The force's scale factors, by the relations of a pair. */
class ScaleTable {
public:
    explicit ScaleTable(const Force& force) {
        constexpr std::array<const char*, NumTypes> Names = {"PermanentScale factor", "PolarScale factor",
                                                             "PolarIntraScale factor", "DirectScale factor",
                                                             "MutualScale factor"};
        for (int type = 0; type < NumTypes; type++) {
            force.getScaleFactors(static_cast<Force::ScaleFactorType>(type), factors[type]);
            for (const double factor : factors[type])
                Validator(MultipoleForceName).requireNotNegative(Names[type], factor);
            factors[type].push_back(1.0);
        }
    }

    /** No relation after this one changes a factor. */
    int lastRelation() const {
        int group = Unrelated - 1;
        while (group > 0 && factors[Force::DirectScale][group] == 1.0 && factors[Force::MutualScale][group] == 1.0)
            group--;
        return Force::PolarizationCovalent11 + group;
    }

    /** relations has one bit for each CovalentType that holds. */
    ScaledPair scale(int first, int second, unsigned relations) const {
        const int bonds = nearest(relations), group = nearest(relations >> Force::PolarizationCovalent11);
        return {first,
                second,
                factors[Force::PermanentScale][bonds],
                factors[group == 0 ? Force::PolarIntraScale : Force::PolarScale][bonds],
                factors[Force::DirectScale][group],
                factors[Force::MutualScale][group]};
    }

private:
    static constexpr int NumTypes = Force::MutualScale + 1;
    /// The place of the factor 1, after those of the four relations of a kind.
    static constexpr int Unrelated = 4;

    static int nearest(unsigned relations) {
        int place = 0;
        while (place < Unrelated && (relations >> place & 1U) == 0)
            place++;
        return place;
    }

    std::array<std::vector<double>, NumTypes> factors;
};

} // namespace

std::vector<ScaledPair> findScaledPairs(const Force& force) {
    const ScaleTable table(force);
    // A counting sort by the first particle keeps this linear.
    const int numParticles = force.getNumMultipoles();
    std::vector<std::ptrdiff_t> rowStarts(numParticles + 1);
    forEachRelation(force, table.lastRelation(),
                    [&](int first, int /*second*/, int /*relation*/) { rowStarts[first]++; });
    std::partial_sum(rowStarts.begin(), rowStarts.end(), rowStarts.begin());
    std::vector<int> entries(rowStarts.back());
    forEachRelation(force, table.lastRelation(), [&](int first, int second, int relation) {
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
            const ScaledPair pair = table.scale(first, second, relations);
            if (pair.permanent != 1.0 || pair.polar != 1.0 || pair.direct != 1.0 || pair.mutual != 1.0)
                pairs.push_back(pair);
        }
    }
    return pairs;
}

} // namespace OpenMMPolar
