// The spatial order, the search for neighbours, and the pair lists.
#include "Cases.h"
#include "openmmapi/src/core/Constants.h"
#include <map>

namespace StageTests {

namespace {

using OpenMMPolar::length;

class NeighborTest : public StageTest {
protected:
    /** In nm, and 0 for none. */
    static double usualCutoff() { return GetParam().shape == Shape::Open ? 0.0 : 0.7; }
    /** Brute force checks the particles that are this many apart. */
    static int stride() { return GetParam().size / 250 + 1; }

    /** In nm. A pair that is this close to a limit may fall on either side. */
    static double roundingOf(const Scene& scene) {
        const Precision precision = stages().precision();
        const double extent = largestOf(flatten({scene.positions}));
        return 4 * (scene.box ? precision.coordinate * extent + precision.real : precision.real * extent);
    }
};

class Search : public NeighborTest {
protected:
    static void expectBruteForce(const std::vector<Scene>& scenes, double cutoff) {
        const std::vector<SearchResult> results = stages().search(scenes, cutoff);
        for (size_t k = 0; k < scenes.size(); k++) {
            SCOPED_TRACE("scene " + std::to_string(k));
            expectNeighbors(scenes[k], cutoff > 0.0 ? cutoff : HUGE_VAL, results[k]);
        }
    }

    static void expectNeighbors(const Scene& scene, double cutoff, const SearchResult& result) {
        for (int i = 0; i < scene.size(); i++)
            ASSERT_EQ(result.particleOf.at(result.sortedIndexOf[i]), i);
        const double rounding = roundingOf(scene);
        Numbers errors;
        for (int i = 0; i < scene.size(); i += stride()) {
            const std::vector<Vec3> exact = separationsFrom(scene, i);
            std::vector<int> counts(scene.size());
            for (const auto& [j, separation] : result.neighbors[i]) {
                counts.at(j)++;
                errors.push_back(length(separation - exact[j]));
            }
            for (int j = 0; j < scene.size(); j++) {
                const double r = length(exact[j]);
                if (counts[j] != (j != i && r < cutoff ? 1 : 0) && (counts[j] > 1 || std::abs(r - cutoff) > rounding))
                    FAIL() << i << " has found " << j << ", " << r << " nm away, " << counts[j] << " times";
            }
        }
        expectWithin(largestOf(errors), rounding, "separation");
    }
};

TEST_P(Search, FindsEachNeighborOnce) {
    expectBruteForce({crowdedScene()}, usualCutoff());
}

TEST_P(Search, FollowsThePositionsAndTheBox) {
    std::vector<Scene> scenes = {randomScene()};
    // Lists are kept through the first move on a GPU, and through the second on the CPU platform.
    for (const double distance : {0.049, 0.058, 0.11}) {
        scenes.push_back(scenes[0]);
        for (Vec3& position : scenes.back().positions) {
            const Vec3 direction = randomVector(1.0);
            position += direction * (distance / length(direction));
        }
    }
    if (scenes[0].box) {
        scenes.push_back(scenes.back());
        for (Vec3& edge : *scenes.back().box)
            edge *= 0.93;
    }
    expectBruteForce(scenes, usualCutoff());
}

INSTANTIATE_STAGE_TEST(Search, {"Open", true, Shape::Open, Small}, {"Rectangular", true, Shape::Rectangular, Small},
                       {"Triclinic", true, Shape::Triclinic, Small}, {"Large", false, Shape::Triclinic, Large});

class PeriodicSearch : public Search {};

TEST_P(PeriodicSearch, ReachesHalfTheBox) {
    const Scene scene = randomScene();
    expectBruteForce({scene}, 0.4999 * (*scene.box)[0][0]);
}

INSTANTIATE_STAGE_TEST(PeriodicSearch, {"Rectangular", true, Shape::Rectangular, Small},
                       {"Triclinic", true, Shape::Triclinic, Small}, {"FewerThanAWarp", false, Shape::Triclinic, 13});

class Order : public StageTest {};

// In a random order, the next particle would be over 0.9 nm away on average.
TEST_P(Order, KeepsNeighborsTogether) {
    const Scene scene = randomScene();
    const std::vector<int> particles = stages().search({scene}, 0.3)[0].particleOf;
    double sum = 0.0;
    for (int sorted = 1; sorted < scene.size(); sorted++) {
        const Scene pair = {{scene.positions.at(particles[sorted - 1]), scene.positions.at(particles[sorted])},
                            scene.box};
        sum += length(separationsFrom(pair, 0)[1]);
    }
    expectWithin(sum / (scene.size() - 1), 0.4, "distance");
}

INSTANTIATE_STAGE_TEST(Order, {"Triclinic", true, Shape::Triclinic, Small},
                       {"Large", false, Shape::Rectangular, Large});

class Lists : public NeighborTest {
protected:
    /** Most pair ranges lie between half the longest and the longest, in nm. */
    ListProblem problemFor(const std::vector<Scene>& scenes, double longestRange) {
        ListProblem problem = {scenes, usualCutoff(), {}, {}};
        const int size = GetParam().size;
        for (int i = 0; i < size; i++) {
            problem.ranges.push_back({i % 13 == 0 ? 0.0 : longestRange * uniform(0.5, 1), uniform(0.5, 1)});
            // A GPU treats partners within 32 indices differently. Particle 0 has more than a warp has lanes.
            for (int offset = 1; i + offset < size && offset < 330; offset++) {
                const auto factor = [&] { return std::floor(uniform(0, 3)) / 2; };
                if (i == 0 || offset <= 3 || (offset >= 31 && offset <= 33) || offset == 300)
                    problem.scaledPairs.push_back({i, i + offset, factor() / 2, factor(), factor(), factor()});
            }
        }
        return problem;
    }

    /** Nothing for a pair that is in no row. */
    static std::optional<Place> placeOf(const ListProblem& problem, int i, int j, double r, bool isScaled) {
        const OpenMMPolar::PairRange &a = problem.ranges[i], &b = problem.ranges[j];
        if (i == j || (problem.cutoff > 0.0 && r > problem.cutoff))
            return std::nullopt;
        if (isScaled || r < OpenMMPolar::PreconditionerRange)
            return Place::Prefix;
        return r < std::sqrt(a.size * b.size * std::max(a.factor, b.factor)) ? Place::RestOfNear : Place::Far;
    }

    static void expectRow(const ListProblem& problem, int i, const std::vector<ListedPair>& row, double rounding) {
        std::map<int, std::array<double, 4>> scales;
        for (const OpenMMPolar::ScaledPair& pair : problem.scaledPairs)
            if (pair.first == i || pair.second == i)
                scales[pair.first + pair.second - i] = {pair.permanent, pair.direct, pair.polar, pair.mutual};
        const std::vector<Vec3> exact = separationsFrom(problem.scenes.back(), i);
        std::vector<std::optional<Place>> places(exact.size());
        for (const ListedPair& pair : row) {
            ASSERT_FALSE(places.at(pair.particle)) << i << " lists " << pair.particle << " twice";
            places[pair.particle] = pair.place;
            ASSERT_EQ(pair.scales, scales.count(pair.particle) != 0 ? scales[pair.particle] : ListedPair{}.scales);
        }
        for (int j = 0; j < static_cast<int>(exact.size()); j++) {
            const double r = length(exact[j]);
            const bool isScaled = scales.count(j) != 0;
            // Whether a scaled pair beyond the cutoff is listed depends on the long-range term.
            if (isScaled && problem.cutoff > 0.0 && r > problem.cutoff - rounding)
                continue;
            if (places[j] != placeOf(problem, i, j, r - rounding, isScaled) &&
                places[j] != placeOf(problem, i, j, r + rounding, isScaled))
                FAIL() << i << " has " << j << ", " << r << " nm away, in " << testing::PrintToString(places[j]);
        }
    }

    static ListResult expectRows(const ListProblem& problem) {
        ListResult result = stages().list(problem);
        const double rounding = roundingOf(problem.scenes.back());
        for (int i = 0; i < GetParam().size && !HasFatalFailure(); i += stride())
            expectRow(problem, i, result.rows[i], rounding);
        return result;
    }

    static int count(const std::vector<ListedPair>& row, Place place) {
        return static_cast<int>(
            std::count_if(row.begin(), row.end(), [&](const ListedPair& pair) { return pair.place == place; }));
    }
};

TEST_P(Lists, PutEachPairInItsRowWithItsScales) {
    expectRows(problemFor({randomScene()}, 0.75));
}

TEST_P(Lists, KeepThePrefixUnderALongerRange) {
    ListProblem problem = problemFor({randomScene()}, 0.3);
    const ListResult shorter = stages().list(problem);
    for (OpenMMPolar::PairRange& range : problem.ranges)
        range.factor *= 16;
    const ListResult longer = expectRows(problem);
    int numAdded = 0;
    for (int i = 0; i < GetParam().size; i += stride()) {
        ASSERT_EQ(count(longer.rows[i], Place::Prefix), count(shorter.rows[i], Place::Prefix)) << i;
        numAdded += count(longer.rows[i], Place::RestOfNear) - count(shorter.rows[i], Place::RestOfNear);
    }
    EXPECT_GT(numAdded, 1000);
}

TEST_P(Lists, GrowWhenParticlesCrowd) {
    const ListResult result = expectRows(problemFor({randomScene(), crowdedScene()}, 0.5));
    if (GetParam().target->platform != "CPU") {
        EXPECT_TRUE(result.grewNear);
        EXPECT_EQ(result.grewFar, GetParam().shape != Shape::Open);
    }
}

INSTANTIATE_STAGE_TEST(Lists, {"Open", true, Shape::Open, Small}, {"Rectangular", false, Shape::Rectangular, Small},
                       {"Triclinic", true, Shape::Triclinic, Small}, {"Large", false, Shape::Triclinic, Large});

} // namespace

} // namespace StageTests
