// The CPU platform's threads, and its stages on a System that takes several chunks.
#include "TestSystems.h"
#include "runtime/ThreadTeam.h"
#include <random>

using OpenMM::Vec3;
using OpenMMPolar::Cpu::ThreadTeam;

TEST(ThreadTeam, RunsEachItemOnceInStageAfterStage) {
    OpenMM::ThreadPool pool(5);
    ThreadTeam team(pool);
    std::vector<int> visits(100), expected(100);
    for (int shifts = 0; shifts < 20; shifts++) {
        const ThreadTeam::Region region(team);
        for (int count = 0; count <= 100; count += 5) {
            team.run("test", count, 3, [&](int begin, int end, int /*thread*/) {
                for (int item = begin; item < end; item++)
                    visits[item]++;
            });
            for (int item = 0; item < count; item++)
                expected[item]++;
            ASSERT_EQ(visits, expected);
        }
    }
}

TEST(ThreadTeam, ReturnsThePoolAfterTheOutermostRegion) {
    OpenMM::ThreadPool pool(3);
    ThreadTeam team(pool);
    team.setProfiling(true);
    {
        const ThreadTeam::Region outer(team);
        for (int turn = 0; turn < 3; turn++) {
            const ThreadTeam::Region inner(team);
            EXPECT_EQ(team.sum<int>("test", 1000, [](int& sum, int item) { sum += item; }), 499500);
        }
    }
    const OpenMMPolar::KernelProfile serial = team.getProfile().at(0);
    EXPECT_EQ(serial.name, "serial");
    EXPECT_EQ(serial.launches, 1);
    std::atomic<int> numFree = 0;
    pool.execute([&](OpenMM::ThreadPool& /*pool*/, int /*thread*/) { numFree++; });
    pool.waitForThreads();
    EXPECT_EQ(numFree, 3);
}

TEST(ThreadTeam, ThrowsWhatTheFirstFailingChunkThrew) {
    OpenMM::ThreadPool pool(4);
    ThreadTeam team(pool);
    for (int first = 0; first < 200; first += 7) {
        const ThreadTeam::Region region(team);
        try {
            team.run("test", 200, 1, [&](int item, int /*end*/, int /*thread*/) {
                if (item >= first)
                    throw std::length_error(std::to_string(item));
            });
            ADD_FAILURE() << "nothing was thrown";
        } catch (const std::length_error& error) {
            EXPECT_EQ(error.what(), std::to_string(first));
        }
        EXPECT_EQ(team.sum<int>("test", 1000, [](int& sum, int item) { sum += item; }), 499500);
    }
}

TEST(Cpu, AgreesWithReferenceOnALattice) {
    constexpr int Side = 7;
    constexpr double Spacing = 0.3, Edge = Side * Spacing;
    OpenMM::System system;
    system.setDefaultPeriodicBoxVectors({Edge, 0, 0}, {Spacing, Edge, 0}, {-Spacing, 2 * Spacing, Edge});
    auto* multipoles = new Multipoles();
    auto* vdw = new Vdw();
    system.addForce(multipoles);
    system.addForce(vdw);
    multipoles->setNonbondedMethod(Multipoles::PME);
    multipoles->setCutoffDistance(0.52);
    multipoles->setPMEParameters(4.0, 10, 15, 9);
    multipoles->setMutualInducedTargetEpsilon(1e-6);
    vdw->setNonbondedMethod(Vdw::CutoffPeriodic);
    vdw->setCutoffDistance(0.6);
    std::mt19937 random(1);
    std::uniform_real_distribution<double> jitter(-0.03, 0.03);
    Vectors positions;
    for (int i = 0; i < Side * Side * Side; i++) {
        const int x = i % Side, y = i / Side % Side, z = i / Side / Side;
        positions.push_back(Vec3(x, y, z) * Spacing + Vec3{jitter(random), jitter(random), jitter(random)});
        system.addParticle(10.0);
        MultipoleEntry{10 * jitter(random), {0.1 * jitter(random), 0.0, 0.002}}.addTo(*multipoles);
        vdw->addParticle(i, 0.15, 0.4, 0.0);
    }
    const Simulation reference(system, positions, OpenMM::Platform::getPlatformByName("Reference"));
    const Simulation cpu(system, positions, OpenMM::Platform::getPlatformByName("CPU"));
    EXPECT_NEAR(cpu.energy(), reference.energy(), 1e-5 * std::abs(reference.energy()));
    EXPECT_LT(relativeError(cpu.forces(), reference.forces()), 1e-5);
}
