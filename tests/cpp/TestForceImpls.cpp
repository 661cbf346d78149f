// What every force offers to an integrator or to an analysis inside the plugin.
#include "Environment.h"
#include "TestSystems.h"
#include "openmm/ATMForce.h"
#include "openmm/CustomCVForce.h"
#include "openmm/CustomExternalForce.h"
#include "openmmapi/src/forces/InnerContexts.h"

using namespace OpenMMPolar;

namespace {

class ForceImpls : public testing::TestWithParam<std::string> {};

} // namespace

TEST_P(ForceImpls, EnergyPartsAddUpToTheEnergy) {
    const PolarSystem source(true);
    source.vdw.setForceGroup(1);
    Simulation simulation(source, GetParam());
    for (const int index : {0, 1}) {
        double sum = 0.0;
        const EnergyParts parts = simulation.impl(index).getEnergyParts(getImplOf(simulation.context));
        for (const auto& [name, energy] : parts)
            sum += energy;
        EXPECT_EQ(parts.count(index == 0 ? "polarization" : "vdw"), 1U);
        EXPECT_NEAR(sum, simulation.energy(1 << index), 1e-4 * std::abs(sum));
    }
}

TEST_P(ForceImpls, AnnouncedSubstepsArePredicted) {
    const PolarSystem source(true);
    std::map<bool, int> lastPasses;
    for (const bool announces : {false, true}) {
        Simulation simulation(source, GetParam());
        Vectors positions = source.positions;
        for (int substep = 0; substep < 10; substep++) {
            for (int i = 0; i < StockSystem::NumParticles; i++)
                positions[i][i % 3] += 5e-4;
            simulation.context.setPositions(positions);
            announceSubstep(getImplOf(simulation.context), announces ? substep : 0);
            simulation.forces();
        }
        lastPasses[announces] = source.multipoles.getSolverStatistics(simulation.context).iterations;
    }
    EXPECT_LT(lastPasses[true], lastPasses[false]);
}

TEST_P(ForceImpls, AnOverlapHasAnEnergyButNoForces) {
    OpenMM::System system;
    auto* vdw = new Vdw();
    for (int i = 0; i < 2; i++)
        vdw->addParticle(system.addParticle(12.0), 0.2, 0.4, 0.0);
    auto* variables = new OpenMM::CustomCVForce("u");
    variables->addCollectiveVariable("u", vdw);
    system.addForce(variables);
    Simulation simulation(system, {{0, 0, 0}, {0.01, 0, 0}}, OpenMM::Platform::getPlatformByName(GetParam()));
    {
        const EnergyOnlyScope scope;
        const double expected = 0.4 * std::pow(1.07 / (0.025 + 0.07), 7) * (1.12 / 0.12 - 2);
        EXPECT_NEAR(simulation.energy(), expected, 1e-4 * expected);
    }
    simulation.forces();
    EXPECT_TRUE(failsWith([&] { checkForces(simulation.context); }, {"overflow"}));
}

INSTANTIATE_TEST_SUITE_P(EachPlatform, ForceImpls, testing::ValuesIn(getTestPlatforms()),
                         [](const auto& test) { return test.param; });

TEST(InnerContexts, AreToldFromTheOuterOne) {
    OpenMM::System system;
    system.addParticle(1.0);
    auto* variables = new OpenMM::CustomCVForce("u");
    variables->addCollectiveVariable("u", new OpenMM::CustomExternalForce("x"));
    system.addForce(variables);
    auto* transfer = new OpenMM::ATMForce("u0");
    transfer->addForce(new OpenMM::CustomExternalForce("x"));
    transfer->addParticle();
    system.addForce(transfer);

    Simulation simulation(system, {}, OpenMM::Platform::getPlatformByName("Reference"));
    EXPECT_FALSE(mayBeInnerContext(getImplOf(simulation.context)));
    const std::vector<OpenMM::Context*> inner = getInnerContexts(getImplOf(simulation.context));
    EXPECT_EQ(inner.size(), 3U);
    for (OpenMM::Context* context : inner)
        EXPECT_TRUE(mayBeInnerContext(getImplOf(*context)));
}
