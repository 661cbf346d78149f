#include "TestSystems.h"
#include "openmm/Platform.h"
#include <array>
#include <cmath>
#include <random>

using namespace OpenMM;

namespace {

constexpr int ChainLength = 6;

/** Uniform between -width and width, and the same with every standard library. */
double spread(std::mt19937& random, double width) {
    return width * (2.0 * static_cast<double>(random()) / std::mt19937::max() - 1.0);
}

MultipoleEntry createMultipole(std::mt19937& random, int particle) {
    // The axis type, and the frame atoms within the chain.
    constexpr std::array<std::array<int, 4>, ChainLength> Frames = {{{Multipoles::ZThenX, 1, 2, -1},
                                                                     {Multipoles::Bisector, 0, 2, -1},
                                                                     {Multipoles::ZThenX, 1, 3, 4},
                                                                     {Multipoles::ZThenX, 2, 5, 4},
                                                                     {Multipoles::ZThenX, 3, 5, 2},
                                                                     {Multipoles::NoAxisType, -1, -1, -1}}};
    const auto& frame = Frames[particle % ChainLength];
    const auto atom = [&](int k) { return frame[k] < 0 ? -1 : particle - particle % ChainLength + frame[k]; };
    MultipoleEntry entry;
    entry.charge = spread(random, 0.4);
    entry.axisType = frame[0];
    entry.z = atom(1);
    entry.x = atom(2);
    entry.y = atom(3);
    entry.polarizability = 0.0007 + spread(random, 0.0002);
    entry.damping = std::pow(entry.polarizability, 1.0 / 6);
    if (entry.axisType == Multipoles::NoAxisType)
        return entry;
    for (double& component : entry.dipole)
        component = spread(random, 0.01);
    std::array<double, 5> q{};
    for (double& component : q)
        component = spread(random, 0.0004);
    entry.quadrupole = {q[0], q[1], q[2], q[1], q[3], q[4], q[2], q[4], -q[0] - q[3]};
    return entry;
}

/** Like ForceField, this lists a particle in its own polarization group and among its own exclusions. */
void connect(int particle, AmoebaMultipoleForce& multipoles, AmoebaVdwForce& vdw) {
    std::array<std::vector<int>, Multipoles::CovalentEnd> maps;
    std::vector<int> exclusions;
    const int first = particle - particle % ChainLength;
    for (int other = first; other < first + ChainLength; other++) {
        const int bonds = std::abs(other - particle);
        if (bonds >= 1 && bonds <= 4)
            maps[bonds - 1].push_back(other);
        const bool sameGroup = (other - first < 4) == (particle - first < 4);
        maps[sameGroup ? Multipoles::PolarizationCovalent11 : Multipoles::PolarizationCovalent12].push_back(other);
        if (bonds <= 2)
            exclusions.push_back(other);
    }
    for (int type = 0; type < Multipoles::CovalentEnd; type++)
        multipoles.setCovalentMap(particle, static_cast<AmoebaMultipoleForce::CovalentType>(type), maps[type]);
    vdw.setParticleExclusions(particle, exclusions);
}

} // namespace

StockSystem::StockSystem(bool periodic, unsigned seed)
    : stockMultipoles(new AmoebaMultipoleForce), stockVdw(new AmoebaVdwForce) {
    system.addForce(stockMultipoles);
    system.addForce(stockVdw);
    system.setDefaultPeriodicBoxVectors({1.9, 0, 0}, {0.2, 2.0, 0}, {-0.3, 0.1, 2.1});
    for (int type = 0; type < 3; type++)
        stockVdw->addParticleType(0.13 + 0.02 * type, 0.1 + 0.15 * type);
    stockVdw->addTypePair(2, 0, 0.27, 0.5);

    std::mt19937 random(seed);
    for (int i = 0; i < NumParticles; i++) {
        const int chain = i / ChainLength, link = i % ChainLength;
        const Vec3 onHelix(0.1 * link, 0.5 * chain + 0.08 * std::cos(1.9 * link), 0.08 * std::sin(1.9 * link));
        positions.push_back(onHelix + Vec3{spread(random, 0.01), spread(random, 0.01), spread(random, 0.01)});
        system.addParticle(10.0 + i);
        createMultipole(random, i).addTo(*stockMultipoles);
        // OpenMM's Reference cuts on particles instead of sites, so only sites without a cutoff are moved.
        const bool isMoved = !periodic && link == 0;
        stockVdw->addParticle(isMoved ? i + 1 : i, i % 3, isMoved ? 0.9 : 0.0, chain == 1, i == 2 ? 0.5 : 1.0);
        connect(i, *stockMultipoles, *stockVdw);
    }
    if (periodic) {
        stockMultipoles->setNonbondedMethod(AmoebaMultipoleForce::PME);
        stockMultipoles->setCutoffDistance(0.8);
        stockMultipoles->setPMEParameters(3.0, 8, 10, 12);
        stockVdw->setNonbondedMethod(AmoebaVdwForce::CutoffPeriodic);
        stockVdw->setCutoffDistance(0.75);
    }
}

PolarSystem::PolarSystem(bool periodic, unsigned seed)
    : StockSystem(periodic, seed), multipoles(OpenMMPolar::accelerate(system)),
      vdw(dynamic_cast<Vdw&>(system.getForce(1))) {}

Simulation::Simulation(const System& system, const Vectors& positions, Platform& platform)
    : context(system, integrator, platform) {
    if (!positions.empty())
        context.setPositions(positions);
}

Simulation::Simulation(const StockSystem& source, const std::string& platform)
    : Simulation(source.system, source.positions, Platform::getPlatformByName(platform)) {}

double Simulation::energy(int groups) const {
    return context.getState(State::Energy, false, groups).getPotentialEnergy();
}

Vectors Simulation::forces() const {
    return context.getState(State::Forces).getForces();
}

testing::AssertionResult failsWith(const std::function<void()>& action, const std::vector<std::string>& phrases) {
    try {
        action();
    } catch (const OpenMMException& error) {
        for (const std::string& phrase : phrases)
            if (std::string(error.what()).find(phrase) == std::string::npos)
                return testing::AssertionFailure() << "'" << phrase << "' is not in: " << error.what();
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

double relativeError(const Vectors& actual, const Vectors& expected) {
    if (actual.size() != expected.size())
        return Infinity;
    double difference = 0.0, norm = 0.0;
    for (std::size_t i = 0; i < expected.size(); i++) {
        difference += (actual[i] - expected[i]).dot(actual[i] - expected[i]);
        norm += expected[i].dot(expected[i]);
    }
    return std::sqrt(difference / norm);
}
