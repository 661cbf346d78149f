// The stages of a mesh. Each oracle starts from what the stage before has left, so a fault shows in one test only.
#include "Cases.h"
#include <map>

namespace StageTests {

namespace {

struct MeshInput : Input {
    GridSize leastGrid;
    int rank;
    bool hasMoments = true;
    bool mayFuse = true;
};

// A real transform, which one channel gets from OpenMM's FFT, treats even and odd sizes differently.
const std::vector<MeshInput> MeshInputs = {
    {{"Quadrupoles", true, Shape::Triclinic, Small, 2}, {18, 21, 24}, 2},
    {{"DipolesAlone", true, Shape::Triclinic, Small, 2}, {18, 21, 24}, 2, false},
    {{"Charges", true, Shape::Rectangular, Small, 1}, {15, 20, 16}, 0},
    {{"DipolesOnOddGrid", false, Shape::Triclinic, Small, 1}, {20, 25, 15}, 1},
    {{"QuadrupolesOnTinyGrid", false, Shape::Rectangular, 13, 1}, {6, 7, 6}, 2},
    {{"Large", false, Shape::Triclinic, Large, 2}, {32, 42, 35}, 2},
    {{"ThreeStages", true, Shape::Triclinic, Small, 2}, {75, 8, 14}, 2},
    {{"RealLibraryTransform", true, Shape::Rectangular, Small, 1}, {15, 20, 16}, 0, true, false},
    {{"LibraryTransform", false, Shape::Triclinic, Small, 2}, {18, 21, 24}, 2, true, false},
    {{"WiderThanATile", false, Shape::Triclinic, Small, 1}, {1120, 6, 7}, 0}};

class Mesh : public StageTest {
protected:
    void SetUp() override {
        const MeshInput& input = *std::find_if(MeshInputs.begin(), MeshInputs.end(),
                                               [](const MeshInput& each) { return each.name == GetParam().name; });
        problem = {randomScene(), input.leastGrid, input.rank, 0.0, {}, randomSets(0x1p-6), input.mayFuse};
        box = *problem.scene.box;
        // With so steep a screening, the shortest waves count too.
        problem.beta = 0.7 * input.leastGrid[0] / box[0][0];
        for (int particle = 0; input.hasMoments && particle < input.size; particle++) {
            const Vec3 d = randomVector(1e-3), o = randomVector(1e-3);
            const Matrix3 quadrupole = {{{d[0], o[0], o[1]}, {o[0], d[1], o[2]}, {o[1], o[2], -d[0] - d[1]}}};
            problem.moments.push_back({uniform(-0.8, 0.8), randomVector(0.02), quadrupole});
        }
        // The tests of one case share a run, since a GPU compiles its FFT anew for each.
        static std::map<std::string, MeshResult> results;
        const std::string key = testing::PrintToString(GetParam());
        if (results.count(key) == 0)
            results[key] = stages().runMesh(problem);
        result = results[key];
    }

    const Precision precision = stages().precision();
    MeshProblem problem;
    Matrix3 box;
    MeshResult result;
};

TEST_P(Mesh, SplinesAreCardinalBSplines) {
    for (int axis = 0; axis < 3; axis++)
        ASSERT_GE(result.grid[axis], problem.leastGrid[axis]);
    const int longest = *std::max_element(result.grid.begin(), result.grid.end());
    for (int derivative = 0; derivative < 4; derivative++) {
        Numbers found, expected;
        for (int particle = 0; particle < std::min(problem.scene.size(), Small); particle++) {
            for (int axis = 0; axis < 3; axis++) {
                const Spline& spline = result.splines[particle][axis];
                ASSERT_TRUE(spline.first >= 0 && spline.first < result.grid[axis]) << spline.first;
                const Numbers exact =
                    exactWeights(box, result.grid, problem.scene.positions[particle], axis, derivative);
                expected.insert(expected.end(), exact.begin(), exact.end());
                found.resize(expected.size());
                for (int k = 0; k < 5; k++)
                    found[found.size() - exact.size() + (spline.first + k) % exact.size()] =
                        spline.weights[derivative][k];
            }
        }
        expectClose(found, expected, 8 * precision.real + 24 * longest * precision.coordinate,
                    "derivative" + std::to_string(derivative));
    }
}

TEST_P(Mesh, SpreadingSumsTheSources) {
    // A GPU sums dipoles alone in a fixed point that follows their norm, which grows with the root of their number.
    const double fixedPoint = problem.moments.empty() ? 2 * std::sqrt(problem.scene.size()) : 0.0;
    for (int channel = 0; channel < GetParam().numSets; channel++)
        expectClose(result.densities[channel], spreadSources(problem, result.grid, result.splines, channel),
                    (16 + fixedPoint) * precision.real, "channel" + std::to_string(channel));
}

/// The platforms sum a finite number of aliases in the moduli of the splines, which limits double precision.
constexpr double ErrorOfModuli = 1e-9;

TEST_P(Mesh, ConvolutionIsTheFourierSum) {
    for (int channel = 0; channel < GetParam().numSets; channel++)
        expectClose(result.potentials[channel], convolve(box, result.grid, problem.beta, result.densities[channel]),
                    32 * precision.real + ErrorOfModuli, "channel" + std::to_string(channel));
}

TEST_P(Mesh, StressIsTheSlopeOfTheEnergy) {
    constexpr double ErrorOfDifferences = 2e-8;
    const Numbers expected =
        convolutionStress(box, result.grid, problem.beta, result.densities.front(), result.densities.back());
    expectClose(result.stress, expected, 32 * precision.real + ErrorOfDifferences, "stress");
}

TEST_P(Mesh, GatheringInterpolatesThePotential) {
    for (int channel = 0; channel < GetParam().numSets; channel++)
        expectClose(result.derivatives[channel],
                    gatherDerivatives(result.grid, result.splines, result.potentials[channel]), 16 * precision.real,
                    "channel" + std::to_string(channel));
}

INSTANTIATE_STAGE_TEST(Mesh, MeshInputs.begin(), MeshInputs.end());

} // namespace

} // namespace StageTests
