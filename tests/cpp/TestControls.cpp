// What the platforms are given for scalings, the field, scale factors and Thole pairs.

#include "TestSystems.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include <tuple>

using namespace OpenMMPolar;

TEST(Controls, AreAbsentByDefault) {
    Particles particles(2);
    particles.force.setCovalentMap(0, Multipoles::PolarizationCovalent12, {1});
    particles.force.setTholeType(0, 4);
    const MultipoleModel model = particles.model();
    EXPECT_EQ(std::tuple(model.numMomentGroups, model.numPolarizabilityGroups, model.numTholeTypes),
              std::tuple(1, 1, 1));
    EXPECT_FALSE(model.hasField);
    EXPECT_TRUE(model.derivativeNames.empty() && model.pairTholes.empty() && model.scaledPairs.empty());
}

TEST(Controls, GroupParticlesByTheirProduct) {
    Particles particles(5);
    Multipoles& force = particles.force;
    for (const char* name : {"b", "a", "a"}) {
        force.addGlobalParameter(name, 1.0);
        force.addEnergyParameterDerivative(name);
    }
    force.addParticleScaling({1, 4, 1}, "a");
    force.addParticleScaling({1, 2}, "b", "a");
    force.addParticleScaling({2, 3, 4}, "a");
    force.setExternalFieldParameters("", "", "b");
    EXPECT_EQ(particles.ofEachSite(&MultipoleSite::momentGroup), (std::vector{0, 1, 1, 2, 3}));
    EXPECT_EQ(particles.ofEachSite(&MultipoleSite::polarizabilityGroup), (std::vector{0, 1, 1, 0, 0}));
    const MultipoleModel model = particles.model();
    EXPECT_EQ(std::tuple(model.numMomentGroups, model.numPolarizabilityGroups, model.hasField), std::tuple(4, 2, true));
    EXPECT_EQ(model.derivativeNames, (std::vector<std::string>{"b", "a"}));
}

TEST(Controls, NumberOnlyTheTholeTypesOfPairsInUse) {
    Particles particles(4);
    const std::vector<int> types = {50, 9, 3, -1};
    for (int i = 0; i < 4; i++) {
        particles.force.setTholeType(i, types[i]);
        MultipoleEntry().setIn(particles.force, i); // this keeps the type
    }
    particles.force.addTholePair(9, 77, 0.3);
    particles.force.addTholePair(3, 50, 0.1);
    particles.force.addTholePair(50, 3, 0.2);
    EXPECT_EQ(particles.ofEachSite(&MultipoleSite::tholeType), (std::vector{2, 0, 1, 0}));
    EXPECT_EQ(particles.model().pairTholes, (std::vector<double>{-1, -1, -1, -1, -1, 0.2, -1, 0.2, -1}));
}

TEST(Controls, TakeTheNearestGroupRelationAndDropPlainPairs) {
    Particles particles(4);
    Multipoles& force = particles.force;
    force.setScaleFactors(Multipoles::MutualScale, {1.0, 1.0, 0.5, 1.0});
    force.setScaleFactors(Multipoles::PermanentScale, {0.0, 0.0, 0.4, 1.0});
    force.setCovalentMap(0, Multipoles::PolarizationCovalent13, {1, 2});
    force.setCovalentMap(1, Multipoles::PolarizationCovalent12, {0});
    force.setCovalentMap(0, Multipoles::Covalent15, {3});
    const std::vector<ScaledPair> pairs = particles.model().scaledPairs;
    ASSERT_EQ(pairs.size(), 1U);
    const auto [first, second, permanent, polar, direct, mutual] = pairs[0];
    EXPECT_EQ(std::tuple(first, second, permanent, polar, direct, mutual), std::tuple(0, 2, 1.0, 1.0, 1.0, 0.5));
}
