// Results against OpenMM's own AMOEBA forces on Reference.

#include "Environment.h"
#include "TestSystems.h"
#include <cmath>

using OpenMM::AmoebaVdwForce;
using OpenMM::Vec3;

namespace {

constexpr int VdwGroup = 1;

/** A System of OpenMM's forces and its accelerated twin. */
struct Twins {
    Twins(bool periodic, const std::function<void(StockSystem&)>& edit) : stock(periodic), ours(periodic) {
        for (StockSystem* source : {&stock, &ours}) {
            source->stockVdw->setForceGroup(VdwGroup);
            source->stockMultipoles->setMutualInducedTargetEpsilon(1e-9);
            // Stock's dispersion correction ignores lambda and the scale factors.
            for (int i = 0; periodic && i < StockSystem::NumParticles; i++) {
                VdwEntry entry = VdwEntry::from(*source->stockVdw, i);
                entry.isAlchemical = false;
                entry.scale = 1.0;
                entry.setIn(*source->stockVdw, i);
            }
            edit(*source);
        }
        OpenMMPolar::accelerate(ours.system);
    }
    StockSystem stock, ours;
};

void expectNear(const std::vector<double>& actual, const std::vector<double>& expected, double tolerance) {
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < expected.size(); i++)
        EXPECT_NEAR(actual[i], expected[i], tolerance * (1 + std::abs(expected[i]))) << "entry " << i;
}

void expectSameVdwEnergy(bool periodic, const std::function<void(AmoebaVdwForce&)>& edit) {
    const Twins twins(periodic, [&](StockSystem& source) { edit(*source.stockVdw); });
    std::vector<double> energies;
    for (const StockSystem* source : {&twins.stock, &twins.ours}) {
        Simulation simulation(*source);
        simulation.context.setParameter(Vdw::Lambda(), 0.6);
        energies.push_back(simulation.energy(1 << VdwGroup));
    }
    EXPECT_NEAR(energies[1], energies[0], 1e-9 * std::abs(energies[0]));
}

void useEveryAxisType(StockSystem& source) {
    for (const auto& [particle, type] :
         {std::pair(8, Multipoles::ZBisect), {9, Multipoles::ThreeFold}, {10, Multipoles::ZOnly}}) {
        MultipoleEntry entry = MultipoleEntry::from(*source.stockMultipoles, particle);
        entry.axisType = type;
        if (type == Multipoles::ZOnly)
            entry.x = entry.y = -1;
        entry.setIn(*source.stockMultipoles, particle);
    }
}

class OnEachPlatform : public testing::TestWithParam<std::string> {};

} // namespace

TEST_P(OnEachPlatform, AgreesWithStock) {
    // The CPU platform has mixed precision, and a GPU has single precision unless told otherwise.
    const bool isDouble = GetParam() == "Reference";
    const double tolerance = isDouble ? 1e-6 : GetParam() == "CPU" ? 1e-5 : 1e-4;
    const Twins twins(true, [&](StockSystem& source) {
        source.stockMultipoles->setMutualInducedTargetEpsilon(isDouble ? 1e-9 : 1e-6);
    });
    const Simulation stock(twins.stock);
    Simulation ours(twins.ours, GetParam());
    const OpenMMPolar::TeardownGuard guard(ours.context);
    for (const int groups : {1, 1 << VdwGroup})
        EXPECT_NEAR(ours.energy(groups), stock.energy(groups), tolerance * std::abs(stock.energy(groups)));
    EXPECT_LT(relativeError(ours.forces(), stock.forces()), tolerance);
    EXPECT_TRUE(OpenMMPolar::probeDevice(ours.context));
}

INSTANTIATE_TEST_SUITE_P(AgainstStock, OnEachPlatform, testing::ValuesIn(getTestPlatforms()),
                         [](const auto& test) { return test.param; });

TEST(AgainstStock, Queries) {
    for (const bool periodic : {false, true}) {
        Twins twins(periodic, useEveryAxisType);
        Simulation stock(twins.stock), ours(twins.ours);
        Multipoles& force = OpenMMPolar::findForce(twins.ours.system);
        OpenMM::AmoebaMultipoleForce& stockForce = *twins.stock.stockMultipoles;
        Vectors actual, expected;
        force.getLabFramePermanentDipoles(ours.context, actual);
        stockForce.getLabFramePermanentDipoles(stock.context, expected);
        EXPECT_LT(relativeError(actual, expected), 1e-12);
        force.getInducedDipoles(ours.context, actual);
        stockForce.getInducedDipoles(stock.context, expected);
        EXPECT_LT(relativeError(actual, expected), 1e-6);
        force.getTotalDipoles(ours.context, actual);
        stockForce.getTotalDipoles(stock.context, expected);
        EXPECT_LT(relativeError(actual, expected), 1e-6);

        std::vector<double> actualNumbers, expectedNumbers;
        force.getSystemMultipoleMoments(ours.context, actualNumbers);
        stockForce.getSystemMultipoleMoments(stock.context, expectedNumbers);
        expectNear(actualNumbers, expectedNumbers, 1e-6);
        const Vectors points = {Vec3(0.2, 0.25, 0.3), Vec3(1.7, -1.5, 3.0)};
        force.getElectrostaticPotential(points, ours.context, actualNumbers);
        stockForce.getElectrostaticPotential(points, stock.context, expectedNumbers);
        expectNear(actualNumbers, expectedNumbers, 1e-6);
    }
}

TEST(AgainstStock, AutomaticPmeParameters) {
    for (const double tolerance : {0.4, 7.5e-4, 1e-5}) {
        Twins twins(true, [&](StockSystem& source) {
            source.stockMultipoles->setPMEParameters(tolerance > 0.1 ? 3.0 : 0.0, 0, 20, 20);
            source.stockMultipoles->setEwaldErrorTolerance(tolerance);
        });
        const auto ask = [](const auto& force, const StockSystem& source) {
            double alpha = 0.0;
            int nx = 0, ny = 0, nz = 0;
            force.getPMEParametersInContext(Simulation(source).context, alpha, nx, ny, nz);
            return std::vector<double>{alpha, 1.0 * nx, 1.0 * ny, 1.0 * nz};
        };
        expectNear(ask(OpenMMPolar::findForce(twins.ours.system), twins.ours),
                   ask(*twins.stock.stockMultipoles, twins.stock), 1e-14);
    }
}

TEST(AgainstStock, CombiningRules) {
    for (const char* sigmaRule : {"ARITHMETIC", "GEOMETRIC", "CUBIC-MEAN"})
        for (const char* epsilonRule : {"ARITHMETIC", "GEOMETRIC", "HARMONIC", "W-H", "HHG"}) {
            SCOPED_TRACE(testing::Message() << sigmaRule << ", " << epsilonRule);
            expectSameVdwEnergy(false, [&](AmoebaVdwForce& force) {
                force.setSigmaCombiningRule(sigmaRule);
                force.setEpsilonCombiningRule(epsilonRule);
                force.setAlchemicalMethod(AmoebaVdwForce::Decouple);
            });
        }
}

TEST(AgainstStock, DispersionCorrection) {
    // With every pair excluded, only the correction is left. The shorter cutoffs reach into the repulsive cores.
    for (const auto potential : {AmoebaVdwForce::Buffered147, AmoebaVdwForce::LennardJones})
        for (const double cutoff : {0.15, 0.45, 0.9})
            expectSameVdwEnergy(true, [&](AmoebaVdwForce& force) {
                force.setPotentialFunction(potential);
                force.setCutoffDistance(cutoff);
                for (int i = 0; i < StockSystem::NumParticles; i++)
                    for (int j = 0; j < StockSystem::NumParticles; j++)
                        force.setParticleExclusions(i, {j});
            });
}
