#ifndef OPENMMPOLAR_TESTS_CASES_H_
#define OPENMMPOLAR_TESTS_CASES_H_

// The platforms and the inputs that the tests run over.

#include "oracles/Oracles.h"
#include <gtest/gtest.h>
#include <memory>
#include <random>

namespace StageTests {

struct Target {
    std::string platform, variant;
    std::unique_ptr<Stages> stages;
    bool takesAllCases;
};

/** main() fills this before the tests are listed. */
std::vector<Target>& targets();

enum class Shape { Open, Rectangular, Triclinic };

/// Neither is a multiple of a warp or a SIMD register. Only a GPU takes the large one, for which it lays out its
/// threads differently.
constexpr int Small = 701, Large = 8201;

struct Input {
    std::string name;
    bool isBasic; ///< whether it runs even where kernels compile slowly
    Shape shape;
    int size;
    int numSets = 2;
};

struct Case : Input {
    Target* target;
};

/** The name of a case, for GoogleTest. */
std::ostream& operator<<(std::ostream& stream, const Case& value);
/** The inputs that each target takes. */
std::vector<Case> casesOf(const std::vector<Input>& inputs);

/** A test with seeded random input. */
class StageTest : public testing::TestWithParam<Case> {
protected:
    static Stages& stages() { return *GetParam().target->stages; }

    double uniform(double low, double high) { return low + (high - low) * 0x1p-32 * static_cast<double>(engine()); }
    /** Each component is at most this large. */
    Vec3 randomVector(double limit) { return {uniform(-limit, limit), uniform(-limit, limit), uniform(-limit, limit)}; }
    /** The components are exact as bfloat16, if the limit is a power of two. */
    VectorSets randomSets(double limit);
    /** Close to 0.001 nm^3, but some are zero. */
    Numbers randomPolarizabilities();
    /** As dense as water. The particles are in several copies of the box, and some are on its faces and corners. */
    Scene randomScene();
    /** The same with so many particles in one place that rows of the usual size overflow. */
    Scene crowdedScene();

private:
    std::mt19937 engine{2004};
};

#define INSTANTIATE_STAGE_TEST(Suite, ...)                                                                             \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(casesOf({__VA_ARGS__})), testing::PrintToStringParamName())

Numbers flatten(const VectorSets& sets);
double largestOf(const Numbers& values);
/** Also records the error and the bound, which --gtest_output reports. */
void expectWithin(double error, double bound, const std::string& what);
/** The bound is relative to the largest expected value, which must not be zero. */
void expectClose(const Numbers& found, const Numbers& expected, double bound, const std::string& what);

} // namespace StageTests

#endif
