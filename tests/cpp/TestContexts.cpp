// What the forces do in a Context on every platform alike, shown on Reference.

#include "TestSystems.h"
#include "openmm/CustomIntegrator.h"
#include "openmm/Platform.h"
#include <cmath>

using OpenMM::Vec3;

namespace {

/** Each query of the multipoles that needs positions. */
std::vector<std::function<void()>> listQueries(Multipoles& force, OpenMM::Context& context) {
    static Vectors vectors;
    static std::vector<double> numbers;
    return {[&] { force.getLabFramePermanentDipoles(context, vectors); },
            [&] { force.getInducedDipoles(context, vectors); }, [&] { force.getTotalDipoles(context, vectors); },
            [&] { force.getSystemMultipoleMoments(context, numbers); },
            [&] { force.getElectrostaticPotential({Vec3(1, 1, 1)}, context, numbers); }};
}

std::vector<int> getGrid(const Multipoles& force, const OpenMM::Context& context) {
    double alpha = 0.0;
    std::vector<int> grid(3);
    force.getPMEParametersInContext(context, alpha, grid[0], grid[1], grid[2]);
    return grid;
}

} // namespace

TEST(Contexts, HonorForceGroups) {
    PolarSystem source(true);
    source.multipoles.setForceGroup(31);
    const Simulation simulation(source);
    // As with OpenMM's AMOEBA forces, a new group needs no reinitialize().
    source.vdw.setForceGroup(4);
    const double multipoles = simulation.energy(std::numeric_limits<int>::min()), vdw = simulation.energy(1 << 4);
    EXPECT_NE(multipoles, 0.0);
    EXPECT_NE(vdw, 0.0);
    EXPECT_DOUBLE_EQ(multipoles + vdw, simulation.energy());
    EXPECT_EQ(simulation.energy(1), 0.0);
}

TEST(Contexts, CheckTheBoxAtEachEvaluationAndQuery) {
    PolarSystem source(true);
    source.vdw.setForceGroup(1);
    Simulation simulation(source);
    for (const auto& [width, phrase] : {std::pair(1.4, "1.4 nm wide along z"), {Infinity, "box vector c"}}) {
        simulation.context.setPeriodicBoxVectors({2, 0, 0}, {0, 2, 0}, {0, 0, width});
        EXPECT_TRUE(failsWith([&] { simulation.energy(1); }, {"PolarizableMultipoleForce", phrase}));
        EXPECT_TRUE(failsWith([&] { simulation.energy(2); }, {"BufferedVdwForce", phrase}));
        for (const auto& query : listQueries(source.multipoles, simulation.context))
            EXPECT_TRUE(failsWith(query, {phrase}));
    }
    simulation.context.setPeriodicBoxVectors({2, 0, 0}, {0, 2, 0}, {0, 0, 1.6});
    EXPECT_TRUE(std::isfinite(simulation.energy()));
}

TEST(Contexts, CheckLambda) {
    const PolarSystem source(false);
    Simulation simulation(source);
    EXPECT_EQ(simulation.context.getParameter("AmoebaVdwLambda"), 1.0);
    for (const auto& [lambda, text] : {std::pair(-0.1, "-0.1"), {1.5, "1.5"}, {NaN, "nan"}}) {
        simulation.context.setParameter(Vdw::Lambda(), lambda);
        EXPECT_TRUE(failsWith([&] { simulation.energy(); }, {"AmoebaVdwLambda is ", text, "between 0 and 1"}));
    }
}

TEST(Contexts, RefuseQueriesThatHaveNoAnswer) {
    PolarSystem source(false);
    Simulation simulation(source.system, {}, OpenMM::Platform::getPlatformByName("Reference"));
    for (const auto& query : listQueries(source.multipoles, simulation.context))
        EXPECT_TRUE(failsWith(query, {"positions have not been set"}));
    EXPECT_TRUE(failsWith([&] { getGrid(source.multipoles, simulation.context); }, {"does not use PME"}));
    EXPECT_TRUE(failsWith([&] { Multipoles().getSolverStatistics(simulation.context); }, {"not present"}));

    simulation.context.setPositions(source.positions);
    std::vector<double> potential = {1.0};
    const auto ask = [&](const Vectors& points) {
        source.multipoles.getElectrostaticPotential(points, simulation.context, potential);
    };
    EXPECT_TRUE(failsWith([&] { ask({Vec3(1, 1, 1), Vec3(0, NaN, 0)}); }, {"point 1", "nan"}));
    ask({});
    EXPECT_TRUE(potential.empty());
}

TEST(Contexts, UpdateAppliesEverySetting) {
    PolarSystem source(true);
    Simulation simulation(source);
    const std::vector<std::function<void()>> edits = {
        [&] { MultipoleEntry{1.0}.setIn(source.multipoles, 2); },
        [&] {
            source.multipoles.setCovalentMap(0, Multipoles::Covalent12, {1, 6});
        },
        [&] { source.multipoles.setCutoffDistance(0.6); },
        [&] { source.multipoles.setPMEParameters(3.0, 12, 12, 12); },
        [&] { source.multipoles.setMutualInducedTargetEpsilon(0.1); },
        [&] { source.multipoles.setPolarizationType(Multipoles::Extrapolated); },
        [&] {
            source.multipoles.setExtrapolationCoefficients({0.5, 0.5});
        },
        [&] { source.vdw.setParticleParameters(0, 1, 1.0, 0.0, 0.8, false, source.vdw.addParticleType(0.2, 0.6)); },
        [&] { source.vdw.setParticleExclusions(0, {3}); },
        [&] { source.vdw.setCutoffDistance(0.6); },
        [&] { source.vdw.setUseDispersionCorrection(false); },
        [&] { source.vdw.setPotentialFunction(Vdw::LennardJones); }};
    for (const auto& edit : edits) {
        const double before = simulation.energy();
        edit();
        source.multipoles.updateParametersInContext(simulation.context);
        source.vdw.updateParametersInContext(simulation.context);
        EXPECT_GT(std::abs(simulation.energy() - before), 1e-5);
        EXPECT_DOUBLE_EQ(simulation.energy(), Simulation(source).energy());
    }
}

TEST(Contexts, UpdateRefusesWhatNeedsReinitializing) {
    PolarSystem source(true);
    Simulation simulation(source);
    const auto check = [&](const std::string& phrase) {
        const std::vector<std::string> phrases = {phrase, "reinitialize"};
        EXPECT_TRUE(failsWith([&] { source.multipoles.updateParametersInContext(simulation.context); }, phrases));
        EXPECT_TRUE(failsWith([&] { source.vdw.updateParametersInContext(simulation.context); }, phrases));
    };
    source.multipoles.setNonbondedMethod(Multipoles::NoCutoff);
    source.vdw.setNonbondedMethod(Vdw::NoCutoff);
    check("nonbonded method");
    MultipoleEntry().addTo(source.multipoles);
    source.vdw.addParticle(source.system.addParticle(1.0), 0, 0.0);
    check("from 12 to 13");
}

TEST(Contexts, UpdateSizesTheGridForTheFirstBox) {
    PolarSystem source(true);
    source.multipoles.setPMEParameters(0.0, 0, 0, 0);
    Simulation simulation(source);
    const std::vector<int> grid = getGrid(source.multipoles, simulation.context);
    source.system.setDefaultPeriodicBoxVectors({1, 0, 0}, {0, 1, 0}, {0, 0, 1});
    simulation.context.setPeriodicBoxVectors({3, 0, 0}, {0, 3, 0}, {0, 0, 3});
    source.multipoles.updateParametersInContext(simulation.context);
    source.vdw.updateParametersInContext(simulation.context);
    EXPECT_EQ(getGrid(source.multipoles, simulation.context), grid);
}

TEST(Contexts, CustomIntegratorReusesForcesUntilAnUpdate) {
    PolarSystem source(false);
    OpenMM::CustomIntegrator integrator(0.001);
    integrator.addUpdateContextState();
    integrator.addComputePerDof("v", "f");
    OpenMM::Context context(source.system, integrator, OpenMM::Platform::getPlatformByName("Reference"));
    context.setPositions(source.positions);
    integrator.step(3);
    EXPECT_EQ(source.multipoles.getSolverStatistics(context).totalSolves, 1);
    source.vdw.updateParametersInContext(context);
    integrator.step(3);
    EXPECT_EQ(source.multipoles.getSolverStatistics(context).totalSolves, 2);
    source.multipoles.updateParametersInContext(context);
    integrator.step(3);
    EXPECT_EQ(source.multipoles.getSolverStatistics(context).totalSolves, 3);
}
