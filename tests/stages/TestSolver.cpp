// The preconditioner, DIIS and the predictor's history.
#include "Cases.h"
#include "openmmapi/src/core/Constants.h"

namespace StageTests {

namespace {

const std::vector<Input> SolverInputs = {{"TwoSets", true, Shape::Triclinic, Small, 2},
                                         {"OneSet", false, Shape::Rectangular, Small, 1},
                                         {"Large", false, Shape::Triclinic, Large, 2}};

class Preconditioner : public StageTest {};

TEST_P(Preconditioner, IsThePolynomialOverThePrefix) {
    const int size = GetParam().size;
    // Near pairs reach 0.55 nm, and have couplings that the preconditioner must leave out.
    PreconditionerProblem problem = {{{randomScene()}, 0.7, {}, {static_cast<size_t>(size), {0.55, 1.0}}},
                                     nullptr,
                                     randomPolarizabilities(),
                                     randomSets(0x1p-7)};
    for (int i = 0; i + 1 < size; i++)
        problem.lists.scaledPairs.push_back({i, i + 1, 0.0, 1.0, 1.0});
    const VectorSets numbers = randomSets(8.0);
    problem.coupling = [&](int i, int j) {
        return PairTensor{numbers[0][(3 * i + j) % size], 16 * numbers[0][(i + 5 * j) % size][0]};
    };
    const Precision precision = stages().precision();
    expectClose(flatten(stages().precondition(problem)),
                flatten(applyPolynomial(problem, stages().list(problem.lists))),
                16 * precision.real + precision.direction, "direction");
}

INSTANTIATE_STAGE_TEST(Preconditioner, SolverInputs);

class Diis : public StageTest {
protected:
    /**
     * The particles form a ring, each coupled to the next by a rotation. No eigenvalue of alpha T exceeds the strength,
     * and the largest comes close. The fixed fields are made to have `solution` as their dipoles.
     */
    DipoleProblem problemOfStrength(double strength) {
        DipoleProblem problem = {randomScene(), randomPolarizabilities(), {},   randomVector(1.0),
                                 nullptr,       randomSets(0x1p-9),       1e-5, 100};
        problem.mutualFields = [coupling = strength / 2e-3](const VectorSets& dipoles) {
            VectorSets fields = dipoles;
            for (size_t set = 0; set < dipoles.size(); set++) {
                for (size_t i = 0, size = dipoles[set].size(); i < size; i++) {
                    const Vec3 &next = dipoles[set][(i + 1) % size], &last = dipoles[set][(i + size - 1) % size];
                    fields[set][i] = (Vec3(next[1], next[2], next[0]) + Vec3(last[2], last[0], last[1])) * coupling;
                }
            }
            return fields;
        };
        solution = randomSets(0x1p-7);
        for (size_t set = 0; set < solution.size(); set++)
            for (int i = 0; i < GetParam().size; i++)
                if (problem.polarizabilities[i] == 0.0)
                    solution[set][i] = problem.guess[set][i] = Vec3();
        problem.fixedFields = problem.mutualFields(solution);
        for (size_t set = 0; set < solution.size(); set++) {
            for (int i = 0; i < GetParam().size; i++) {
                Vec3& field = problem.fixedFields[set][i];
                if (problem.polarizabilities[i] > 0.0)
                    field = solution[set][i] / problem.polarizabilities[i] - field - problem.externalField;
            }
        }
        return problem;
    }

    /** What rounding the dipoles does to a residual, in Debye. */
    double rounding() const {
        return 4 * stages().precision().real * largestOf(flatten(solution)) * OpenMMPolar::ResidualDebyePerENm;
    }

    VectorSets solution;
};

TEST_P(Diis, ReachesTheSolutionWithMoreDirectionsThanItKeeps) {
    constexpr double Strength = 0.99;
    const DipoleProblem problem = problemOfStrength(Strength);
    const DipoleResult result = stages().solve(problem);
    ASSERT_EQ(result.ending, DipoleResult::Converged);
    EXPECT_GT(result.numDirections, 20);
    EXPECT_LT(result.residual, problem.target);
    // A GPU reports the residual as a float.
    expectWithin(std::abs(result.residual - residualOf(problem, result.dipoles)), rounding() + 0x1p-23 * problem.target,
                 "residual");
    // The matrix 1 - alpha T shrinks no vector to much less than 1 - Strength of its length.
    const Numbers found = flatten(result.dipoles), exact = flatten(solution);
    double sum = 0.0;
    for (size_t k = 0; k < exact.size(); k++)
        sum += std::pow(found[k] - exact[k], 2) / (GetParam().size * GetParam().numSets);
    expectWithin(std::sqrt(sum) * OpenMMPolar::ResidualDebyePerENm, problem.target / (1 - Strength), "dipoles");
}

TEST_P(Diis, TakesTheMixtureWithTheLeastResidual) {
    DipoleProblem problem = problemOfStrength(0.9);
    const Precision precision = stages().precision();
    for (const int numDirections : {1, 2, 5, 10}) {
        problem.maxDirections = numDirections;
        const DipoleResult result = stages().solve(problem);
        ASSERT_EQ(result.ending, DipoleResult::NotConverged);
        expectClose({residualOf(problem, result.dipoles), result.residual},
                    Numbers(2, leastResidual(problem, numDirections)), precision.direction,
                    "directions" + std::to_string(numDirections));
    }
}

TEST_P(Diis, LeavesAGoodGuessAlone) {
    DipoleProblem problem = problemOfStrength(0.9);
    problem.guess = solution;
    const DipoleResult result = stages().solve(problem);
    EXPECT_EQ(result.ending, DipoleResult::Converged);
    EXPECT_EQ(result.numDirections, 0);
    EXPECT_TRUE(result.dipoles == solution);
}

// The equations have a solution here too, but it is no minimum of the energy.
TEST_P(Diis, NoticesACatastrophe) {
    EXPECT_EQ(stages().solve(problemOfStrength(1.5)).ending, DipoleResult::Catastrophe);
}

INSTANTIATE_STAGE_TEST(Diis, SolverInputs);

class Predictor : public StageTest {};

// Each step has another spatial order and other polarizabilities. The history fills up and then wraps around.
TEST_P(Predictor, ExtrapolatesTheStepsThatMoved) {
    constexpr size_t NumSteps = 12, Standstill = 4;
    std::vector<Step> steps;
    for (size_t k = 0; k < NumSteps; k++)
        steps.push_back(
            {k == Standstill ? steps.back().scene : randomScene(), randomPolarizabilities(), randomSets(0x1p-7)});
    const std::vector<VectorSets> guesses = stages().predict(steps);
    EXPECT_EQ(largestOf(flatten(guesses[0])), 0.0);
    std::vector<Step> past = {steps[0]};
    for (size_t k = 1; k < NumSteps; k++) {
        // The history or its weights are floats in every precision.
        expectClose(flatten(guesses[k]), flatten(extrapolate(past, steps[k])), 8 * 0x1p-23, "step" + std::to_string(k));
        if (k != Standstill)
            past.push_back(steps[k]);
    }
}

INSTANTIATE_STAGE_TEST(Predictor, {"TwoSets", true, Shape::Triclinic, Small, 2},
                       {"OneSet", false, Shape::Open, Small, 1});

} // namespace

} // namespace StageTests
