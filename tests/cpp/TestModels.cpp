// What the platforms are given.

#include "TestSystems.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/PmeModuli.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include "openmmapi/src/vdw/VdwModel.h"
#include <cmath>
#include <tuple>

using namespace OpenMMPolar;

namespace {

using Pairs = std::vector<std::tuple<int, int, double, double, double>>;

struct Listing {
    int particle;
    Multipoles::CovalentType relation;
    std::vector<int> others;
};

Pairs scalePairs(const std::vector<Listing>& listings) {
    Particles particles(5);
    for (const Listing& listing : listings)
        particles.force.setCovalentMap(listing.particle, listing.relation, listing.others);
    Pairs pairs;
    for (const ScaledPair& pair : particles.model().scaledPairs)
        pairs.emplace_back(pair.first, pair.second, pair.permanent, pair.polar, pair.direct);
    return pairs;
}

/** A periodic force with this many identical particles. */
VdwModel createUniformFluid(int numParticles) {
    OpenMM::System system;
    Vdw force;
    force.setNonbondedMethod(Vdw::CutoffPeriodic);
    force.setCutoffDistance(0.9);
    for (int i = 0; i < numParticles; i++)
        force.addParticle(system.addParticle(1.0), 0.17, 0.46, 0.0);
    return createVdwModel(system, force);
}

} // namespace

TEST(MultipoleModel, ScalesEachRelation) {
    EXPECT_EQ(scalePairs({{0, Multipoles::Covalent12, {4}},
                          {0, Multipoles::Covalent13, {3}},
                          {0, Multipoles::Covalent14, {2}},
                          {0, Multipoles::Covalent15, {1}}}),
              (Pairs{{0, 1, 0.8, 1, 1}, {0, 2, 0.4, 1, 1}, {0, 3, 0, 0, 1}, {0, 4, 0, 0, 1}}));
    EXPECT_EQ(scalePairs({{0, Multipoles::Covalent12, {1}},
                          {0, Multipoles::Covalent14, {2}},
                          {0, Multipoles::Covalent15, {3}},
                          {0, Multipoles::PolarizationCovalent11, {0, 1, 2, 3, 4}}}),
              (Pairs{{0, 1, 0, 0, 0}, {0, 2, 0.4, 0.5, 0}, {0, 3, 0.8, 1, 0}, {0, 4, 1, 1, 0}}));
    EXPECT_EQ(scalePairs({{0, Multipoles::PolarizationCovalent12, {1}}, {2, Multipoles::Covalent12, {2}}}), Pairs());
}

TEST(MultipoleModel, JoinsBothSidesAndPrefersTheNearestRelation) {
    EXPECT_EQ(scalePairs({{4, Multipoles::Covalent14, {3, 1, 1}}, {1, Multipoles::PolarizationCovalent11, {4}}}),
              (Pairs{{1, 4, 0.4, 0.5, 0}, {3, 4, 0.4, 1, 1}}));
    EXPECT_EQ(scalePairs({{1, Multipoles::Covalent15, {2, 3}},
                          {2, Multipoles::Covalent14, {1}},
                          {3, Multipoles::Covalent13, {1}},
                          {3, Multipoles::PolarizationCovalent11, {1}},
                          {3, Multipoles::PolarizationCovalent12, {1}}}),
              (Pairs{{1, 2, 0.4, 1, 1}, {1, 3, 0, 0, 0}}));
}

TEST(MultipoleModel, ClearsUnusedFrameAtomsAndTheTrace) {
    PolarSystem source(false);
    const auto build = [&](int axisType, int z, int x, int y) {
        MultipoleEntry{0, {0, 0, 0}, {1e-3, 0, 0, 0, 2e-3, 0, 0, 0, -2.999e-3}, axisType, z, x, y}.setIn(
            source.multipoles, 0);
        const MultipoleSite site = createMultipoleModel(source.system, source.multipoles).sites[0];
        EXPECT_EQ(site.quadrupole[0] + site.quadrupole[3] + site.quadrupole[5], 0.0);
        EXPECT_NEAR(site.quadrupole[5], -2.999e-3, 1e-18);
        return std::vector{site.atomZ, site.atomX, site.atomY};
    };
    EXPECT_EQ(build(Multipoles::NoAxisType, 0, 0, 0), (std::vector{-1, -1, -1}));
    EXPECT_EQ(build(Multipoles::ZOnly, 1, 1, 0), (std::vector{1, -1, -1}));
    EXPECT_EQ(build(Multipoles::Bisector, 1, 2, 3), (std::vector{1, 2, -1}));
    EXPECT_EQ(build(Multipoles::ZThenX, 1, 2, 3), (std::vector{1, 2, 3}));
}

TEST(MultipoleModel, SumsTheExtrapolationCoefficients) {
    PolarSystem source(false);
    source.multipoles.setExtrapolationCoefficients({1, 2, 4});
    EXPECT_EQ(createMultipoleModel(source.system, source.multipoles).orderWeights, (std::vector{7.0, 6.0, 4.0}));
}

TEST(PmeModuli, ArePositiveAndSymmetric) {
    for (const int size : {5, 6, 15, 64}) {
        const std::vector<double> moduli = computePmeModuli(size);
        ASSERT_EQ(moduli.size(), static_cast<std::size_t>(size));
        EXPECT_NEAR(moduli[0], 1.0, 1e-15);
        for (int n = 1; n < size; n++) {
            EXPECT_TRUE(moduli[n] > 0.0 && std::isfinite(moduli[n]));
            EXPECT_EQ(moduli[n], moduli[size - n]);
        }
    }
}

TEST(PmeModuli, ApproachTheSplinesFourierTransform) {
    const double angle = Pi * 2 / 64;
    EXPECT_NEAR(computePmeModuli(64)[2], std::pow(std::sin(angle) / angle, 2 * PmeOrder), 1e-12);
}

TEST(VdwModel, MakesExclusionsSymmetric) {
    OpenMM::System system;
    Vdw force;
    for (int i = 0; i < 4; i++)
        force.addParticle(system.addParticle(1.0), 0.1, 0.1, 0.0);
    force.setParticleExclusions(3, {1, 3, 0, 1});
    force.setParticleExclusions(1, {2, 3});
    EXPECT_EQ(createVdwModel(system, force).exclusions, (std::vector<std::vector<int>>{{3}, {2, 3}, {1}, {0, 1}}));
}

TEST(VdwModel, MovesOnlyReducedSites) {
    PolarSystem source(false);
    for (const auto& [parent, reduction] : {std::pair(1, 0.0), {1, 1.0}, {0, 0.9}, {1, 0.9}}) {
        source.vdw.setParticleParameters(0, parent, 1.0, 0.0, reduction, false, 0);
        const VdwSite site = createVdwModel(source.system, source.vdw).sites[0];
        const bool isMoved = parent == 1 && reduction == 0.9;
        EXPECT_EQ(site.parent, isMoved ? 1 : 0);
        EXPECT_EQ(site.reduction, isMoved ? 0.9 : 1.0);
    }
}

TEST(VdwModel, KeepsOnlyTypesInUse) {
    OpenMM::System system;
    Vdw force;
    force.setPotentialFunction(Vdw::LennardJones);
    force.setSigmaCombiningRule("GEOMETRIC");
    for (const double sigma : {0.0, 0.1, 0.2})
        force.addParticleType(sigma, 1.0);
    force.addTypePair(1, 2, 0.5, 0.5);
    force.addTypePair(2, 2, 0.6, 0.6);
    force.addTypePair(2, 2, 0.7, 0.8);
    for (const int type : {2, 0, 2})
        force.addParticle(system.addParticle(1.0), type, 0.0);
    const VdwModel model = createVdwModel(system, force);
    ASSERT_EQ(model.numTypes, 2);
    EXPECT_EQ(model.sites[2].type, 0);
    EXPECT_EQ(model.pairParameters[0].sigma, 0.7);
    EXPECT_EQ(model.pairParameters[0].epsilon, 0.8);
    for (const int sizeless : {1, 2, 3}) {
        EXPECT_GT(model.pairParameters[sizeless].sigma, 0.0);
        EXPECT_EQ(model.pairParameters[sizeless].epsilon, 0.0);
    }
}

TEST(VdwModel, DispersionGrowsWithTheSquareOfLargeCounts) {
    const double single = createUniformFluid(1).dispersion.constant;
    EXPECT_LT(single, 0.0);
    EXPECT_NEAR(createUniformFluid(70000).dispersion.constant / single, 4.9e9, 1e-3);
}
