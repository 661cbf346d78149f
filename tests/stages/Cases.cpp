#include "Cases.h"

namespace StageTests {

std::vector<Target>& targets() {
    static std::vector<Target> all;
    return all;
}

std::ostream& operator<<(std::ostream& stream, const Case& value) {
    return stream << value.target->platform << '_' << value.target->variant << '_' << value.name;
}

std::vector<Case> casesOf(const std::vector<Input>& inputs) {
    std::vector<Case> cases;
    for (Target& target : targets())
        for (const Input& input : inputs)
            if (input.isBasic || (target.takesAllCases && (input.size != Large || target.platform != "CPU")))
                cases.push_back({input, &target});
    return cases;
}

VectorSets StageTest::randomSets(double limit) {
    const auto component = [&] { return std::round(uniform(-128, 128)) * limit / 128; };
    VectorSets sets(GetParam().numSets, std::vector<Vec3>(GetParam().size));
    for (std::vector<Vec3>& set : sets)
        for (Vec3& v : set)
            v = {component(), component(), component()};
    return sets;
}

Numbers StageTest::randomPolarizabilities() {
    Numbers values(GetParam().size);
    for (size_t particle = 0; particle < values.size(); particle++)
        values[particle] = particle % 37 == 5 ? 0.0 : uniform(0.9e-3, 1e-3);
    return values;
}

Scene StageTest::randomScene() {
    const Case& input = GetParam();
    const double scale = std::cbrt(static_cast<double>(input.size) / Small);
    const double shear = input.shape == Shape::Triclinic ? 1.0 : 0.0;
    const Matrix3 box = {Vec3(1.7, 0, 0) * scale, Vec3(0.8 * shear, 2.2, 0) * scale,
                         Vec3(-0.7 * shear, 1.0 * shear, 1.9) * scale};
    Scene scene;
    if (input.shape != Shape::Open)
        scene.box = box;
    for (int particle = 0; particle < input.size; particle++) {
        Vec3& position = scene.positions.emplace_back();
        for (int axis = 0; axis < 3; axis++) {
            const bool isOnFace = particle < 8 && (particle >> axis & 1) == 0;
            const double image = scene.box ? std::floor(uniform(-1, 2)) : 0.0;
            position += box[axis] * (image + (isOnFace ? 0.0 : uniform(0, 1)));
        }
    }
    return scene;
}

Scene StageTest::crowdedScene() {
    Scene scene = randomScene();
    for (int particle = 1; particle < std::min(scene.size(), 600); particle += 3)
        scene.positions[particle] = randomVector(0.25);
    return scene;
}

Numbers flatten(const VectorSets& sets) {
    Numbers values;
    for (const std::vector<Vec3>& set : sets)
        for (const Vec3& v : set)
            for (int axis = 0; axis < 3; axis++)
                values.push_back(v[axis]);
    return values;
}

double largestOf(const Numbers& values) {
    double largest = 0.0;
    for (const double value : values)
        largest = std::isnan(value) ? HUGE_VAL : std::max(largest, std::abs(value));
    return largest;
}

void expectWithin(double error, double bound, const std::string& what) {
    testing::Test::RecordProperty(what, (testing::Message() << error << " of " << bound).GetString());
    EXPECT_LE(error, bound) << what;
}

void expectClose(const Numbers& found, const Numbers& expected, double bound, const std::string& what) {
    ASSERT_EQ(found.size(), expected.size()) << what;
    Numbers errors = found;
    for (size_t k = 0; k < errors.size(); k++)
        errors[k] -= expected[k];
    expectWithin(largestOf(errors) / largestOf(expected), bound, what);
}

} // namespace StageTests
