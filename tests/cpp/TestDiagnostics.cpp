// Probes, reports, minimization scopes and the wording of failures, on a platform that does as it is told.

#include "FakePlatform.h"
#include "TestSystems.h"
#include "openmm/ATMForce.h"
#include "openmm/CustomCVForce.h"
#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/electrostatics/MultipoleFailures.h"
#include <thread>

using namespace OpenMMPolar;
using OpenMM::ContextImpl;
using OpenMM::Vec3;

namespace {

class Diagnostics : public testing::Test {
protected:
    Diagnostics() {
        for (int i = 0; i < 4; i++)
            vdw.addParticle(system.addParticle(1.0), 0.1, 0.1, 0.0);
        system.addForce(new Vdw(vdw));
    }

    /** Makes five kernels in four Contexts: two at the top, one in a CustomCVForce, and two in an ATMForce. */
    void addNestedForces() {
        system.addForce(new Vdw(vdw));
        auto* collective = new OpenMM::CustomCVForce("u");
        collective->addCollectiveVariable("u", new Vdw(vdw));
        system.addForce(collective);
        auto* transfer = new OpenMM::ATMForce("u0");
        transfer->addForce(new Vdw(vdw));
        for (int i = 0; i < system.getNumParticles(); i++)
            transfer->addParticle();
        system.addForce(transfer);
    }

    /** Whether a kernel that reports a failure in the periodic default box gives a message with these phrases. */
    testing::AssertionResult reports(const std::function<void(const Structure&)>& fail,
                                     const std::vector<std::string>& phrases) {
        device.onExecute = [&](ContextImpl& context) { fail(Structure(context, true)); };
        const Simulation simulation(system, positions, platform);
        return failsWith([&] { simulation.energy(); }, phrases);
    }

    FakePlatform platform;
    FakeDevice& device = platform.device;
    OpenMM::System system;
    Vdw vdw;
    Vectors positions = {Vec3(0, 0, 0), Vec3(0.1, 0, 0), Vec3(0, 1.85, 0), Vec3(0.5, 0, 0)};
};

} // namespace

TEST_F(Diagnostics, ProbeReachesEveryKernelEvenAfterAFailure) {
    addNestedForces();
    Simulation simulation(system, positions, platform);
    EXPECT_TRUE(probeDevice(simulation.context));
    device.works = false;
    EXPECT_FALSE(probeDevice(simulation.context));
    EXPECT_EQ(device.probes, 10);
}

TEST_F(Diagnostics, ReportSumsOverInnerContexts) {
    addNestedForces();
    Simulation simulation(system, positions, platform);
    setKernelProfiling(simulation.context, true);
    EXPECT_EQ(device.profilingContexts, 4);
    const DeviceReport report = getDeviceReport(simulation.context);
    EXPECT_EQ(report.deviceName, "fake");
    EXPECT_EQ(report.totalMemory, 1000);
    EXPECT_EQ(report.pluginMemory, 40);
    ASSERT_EQ(report.kernels.size(), 1U);
    EXPECT_EQ(report.kernels[0].launches, 8);
    EXPECT_EQ(report.kernels[0].microseconds, 12.0);
}

TEST_F(Diagnostics, ContextWithoutOurForcesIsHealthy) {
    system.removeForce(0);
    Simulation simulation(system, positions, platform);
    setKernelProfiling(simulation.context, true);
    EXPECT_TRUE(probeDevice(simulation.context));
    EXPECT_EQ(getDeviceReport(simulation.context).deviceName, "");
}

TEST_F(Diagnostics, GuardAndProbeAllReachOnlyLiveKernels) {
    const Simulation lasting(system, positions, platform);
    {
        Simulation brief(system, positions, platform);
        const TeardownGuard guard(brief.context);
        probeAllDevices();
        EXPECT_EQ(device.probes, 2);
    }
    EXPECT_EQ(device.probes, 3);
    probeAllDevices();
    EXPECT_EQ(device.probes, 4);
}

TEST_F(Diagnostics, FailedInitializationReleasesTheKernel) {
    addNestedForces();
    Simulation simulation(system, positions, platform);
    device.onSetModel = [] { throw OpenMM::OpenMMException("out of memory"); };
    EXPECT_TRUE(failsWith([&] { simulation.context.reinitialize(); }, {"out of memory"}));
    EXPECT_EQ(device.liveKernels, 0);
    EXPECT_TRUE(probeDevice(simulation.context));
    auto& force = dynamic_cast<Vdw&>(system.getForce(0));
    EXPECT_TRUE(failsWith([&] { force.updateParametersInContext(simulation.context); }, {"reinitialize() again"}));
}

TEST_F(Diagnostics, MinimizationScopesNestAndBelongToOneThread) {
    {
        const MinimizationScope outer;
        { const MinimizationScope inner; }
        EXPECT_TRUE(MinimizationScope::isActive());
        std::thread([] { EXPECT_FALSE(MinimizationScope::isActive()); }).join();
    }
    EXPECT_FALSE(MinimizationScope::isActive());
}

TEST_F(Diagnostics, MinimizationScopeRejectsOnlyStructures) {
    const Simulation simulation(system, positions, platform);
    device.onExecute = [](ContextImpl&) { throw StructureError("clash"); };
    EXPECT_THROW(simulation.energy(), StructureError);
    const MinimizationScope scope;
    EXPECT_EQ(simulation.energy(), MinimizationScope::RejectedEnergy);
    device.onExecute = [](ContextImpl&) { throw OpenMM::OpenMMException("device lost"); };
    EXPECT_TRUE(failsWith([&] { simulation.energy(); }, {"device lost"}));
}

TEST_F(Diagnostics, FailuresNameParticlesAndDistances) {
    MultipoleModel model;
    model.sites.resize(4);
    model.sites[0].atomZ = 1;
    model.sites[0].atomX = 3;
    model.scaledPairs = {{0, 1, 0.0, 0.0, 0.0}};
    const std::string neighbors = "particle 1, at 0.1 nm; the nearest that is not bonded to it is particle 2, at 0.15";
    EXPECT_TRUE(reports([&](auto& s) { failCatastrophe(s, model, 0); }, {"catastrophe", "particle 0", neighbors}));
    EXPECT_TRUE(reports(
        [&](auto& s) {
            failNotConverged(s, model, {7, 0.25}, {NaN, 0.5, 0.1, 0.1});
        },
        {"in 7 iterations", "residual is 0.25 D", "worst is particle 0", neighbors}));
    EXPECT_TRUE(reports(
        [&](auto& s) {
            failNotConverged(s, model, {7, 0.25}, {0.1, 0.1, 0.1, 0.5});
        },
        {"worst is particle 3, with 0.5 D. Its nearest neighbor is particle 1, at 0.4 nm."}));
    EXPECT_TRUE(reports([&](auto& s) { failDegenerateFrame(s, model, 0); },
                        {"frame of particle 0", "Z is particle 1 at 0.1 nm, X is particle 3 at 0.5 nm)"}));
    EXPECT_TRUE(reports([](auto& s) { failCoincidentSites("F", s, 2, 0); }, {"particle 0 and particle 2", "0.15 nm"}));
    EXPECT_TRUE(reports([](auto& s) { failForceOverflow("F", s, 3); }, {"F: ", "particle 3", "particle 1, at 0.4"}));
}

TEST_F(Diagnostics, FailuresBlameABadPositionFirst) {
    for (const double bad : {NaN, Infinity, -2e9}) {
        positions[2][1] = bad;
        EXPECT_TRUE(reports(failBadPosition, {"position of particle 2"}));
        EXPECT_TRUE(reports([](auto& s) { failForceOverflow("F", s, 0); }, {"position of particle 2"}));
    }
}
