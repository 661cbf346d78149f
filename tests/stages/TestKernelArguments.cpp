// A launch whose arguments differ from the kernel's parameters must throw before anything runs.
#include "Cases.h"

namespace StageTests {

namespace {

class KernelArguments : public StageTest {
protected:
    static void expectRefusal(Mistake mistake, const std::string& reason) {
        const LaunchResult result = stages().launch(mistake);
        EXPECT_PRED_FORMAT2(testing::IsSubstring, "kernel combine takes " + reason, result.error);
        EXPECT_EQ(result.output, Numbers(2)) << reason;
    }
};

TEST_P(KernelArguments, RightOnesArrive) {
    const LaunchResult result = stages().launch(Mistake::None);
    EXPECT_EQ(result.error, "");
    EXPECT_EQ(result.output, (Numbers{5.0, 2.0}));
}

TEST_P(KernelArguments, WrongCountThrows) {
    expectRefusal(Mistake::TooFew, "5 arguments, but was given 4");
    expectRefusal(Mistake::TooMany, "5 arguments, but was given 6");
}

TEST_P(KernelArguments, WrongOrderThrows) {
    expectRefusal(Mistake::SwappedValues, "'int first' as argument 1, but was given 'int second'");
    expectRefusal(Mistake::SwappedArrays, "'real* input' as argument 4, but was given 'real* output'");
}

TEST_P(KernelArguments, WrongTypeThrows) {
    expectRefusal(Mistake::ValueType, "'real factor' as argument 3, but was given 'int factor'");
    expectRefusal(Mistake::ElementType, "'real* input' as argument 4, but was given 'int* input'");
    expectRefusal(Mistake::ValueForArray, "'real* input' as argument 4, but was given 'real input'");
}

std::vector<Case> gpuCases() {
    std::vector<Case> cases;
    for (const Case& candidate : casesOf({{"Probe", true, Shape::Open, 0}}))
        if (candidate.target->platform != "CPU")
            cases.push_back(candidate);
    return cases;
}

INSTANTIATE_TEST_SUITE_P(, KernelArguments, testing::ValuesIn(gpuCases()), testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(KernelArguments);

} // namespace

} // namespace StageTests
