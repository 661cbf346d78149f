// Seeded property tests: any input ends in an OpenMMException or in finite results.

#include "TestSystems.h"
#include <cmath>
#include <random>

namespace {

class Dice {
public:
    explicit Dice(unsigned seed) : engine(seed) {}
    int below(std::size_t limit) { return static_cast<int>(engine() % limit); }
    template <class Value>
    Value pick(const std::vector<Value>& values) {
        return values[below(values.size())];
    }
    /** The number scaled a little, or one that is likely to hurt. */
    double disturb(double value) {
        return below(2) == 0 ? value * (0.5 + below(100) / 100.0)
                             : pick<double>({0, -value, 1, 100, 1e-12, 1e-300, 1e12, 1e300, -1e300, Infinity, NaN});
    }
    /** Mostly a particle of the test systems. */
    int index() {
        using Limits = std::numeric_limits<int>;
        return below(4) > 0 ? below(StockSystem::NumParticles) : pick<int>({-1, -2, 12, Limits::min(), Limits::max()});
    }

private:
    std::mt19937 engine;
};

void disturbMultipole(Dice& dice, Multipoles& force) {
    const int particle = dice.index();
    MultipoleEntry e = MultipoleEntry::from(force, particle);
    if (dice.below(3) == 0) {
        *dice.pick<int*>({&e.axisType, &e.z, &e.x, &e.y}) = dice.index();
    } else {
        double& value =
            *dice.pick<double*>({&e.charge, &e.dipole[1], &e.quadrupole[0], &e.thole, &e.damping, &e.polarizability});
        value = dice.disturb(value);
    }
    e.setIn(force, particle);
}

void disturbVdwParticle(Dice& dice, Vdw& force) {
    const int particle = dice.index();
    VdwEntry e = VdwEntry::from(force, particle);
    *dice.pick<int*>({&e.parent, &e.parent, &e.type}) = dice.index();
    *dice.pick<double*>({&e.reduction, &e.scale}) = dice.disturb(0.9);
    e.setIn(force, particle);
}

void disturb(Dice& dice, PolarSystem& source) {
    Multipoles& multipoles = source.multipoles;
    Vdw& vdw = source.vdw;
    const int i = dice.index(), j = dice.index(), k = dice.below(3), particle = dice.below(source.positions.size());
    const double factor = dice.disturb(1.0);
    dice.pick<std::function<void()>>({
        [&] { disturbMultipole(dice, multipoles); },
        [&] { disturbMultipole(dice, multipoles); },
        [&] { disturbMultipole(dice, multipoles); },
        [&] {
            multipoles.setCovalentMap(i, Multipoles::CovalentType(dice.below(9)), {j, particle});
        },
        [&] { multipoles.setPolarizationType(Multipoles::PolarizationType(k)); },
        [&] { multipoles.setCutoffDistance(0.7 * factor); },
        [&] { multipoles.setPMEParameters(3 * factor, i, j, 12); },
        [&] { multipoles.setMutualInducedMaxIterations(i); },
        [&] { multipoles.setMutualInducedTargetEpsilon(1e-5 * factor); },
        [&] { multipoles.setExtrapolationCoefficients(std::vector<double>(k, factor)); },
        [&] { disturbVdwParticle(dice, vdw); },
        [&] { vdw.setParticleExclusions(i, {j}); },
        [&] { vdw.setParticleTypeParameters(k, 0.15 * factor, dice.disturb(0.2)); },
        [&] { vdw.addTypePair(k, dice.below(4), 0.3, factor); },
        [&] { vdw.setCutoffDistance(0.7 * factor); },
        [&] { vdw.setPotentialFunction(Vdw::PotentialFunction(k)); },
        [&] { source.positions[particle][k] *= factor; },
        [&] { source.positions[particle] = source.positions[dice.below(source.positions.size())]; },
    })();
}

/**
 * Removes or repeats a line, or damages an attribute. Tags and quotes stay closed, because otherwise OpenMM's own
 * parser reads past its buffer, before the plugin sees anything.
 */
void mutate(Dice& dice, std::string& xml) {
    const std::size_t equals = xml.find("=\"", dice.below(xml.rfind("=\"")));
    const std::size_t value = equals + 2, length = xml.find('"', value) - value;
    const std::size_t line = xml.rfind('\n', equals) + 1, lineLength = xml.find('\n', equals) + 1 - line;
    const int kind = dice.below(10);
    if (kind == 0)
        xml.erase(line, lineLength);
    else if (kind == 1)
        xml.insert(line, xml.substr(line, lineLength));
    else if (kind == 2)
        xml.insert(equals, "x");
    else if (kind <= 5)
        xml.insert(value + dice.below(length + 1), dice.pick<std::string>({" ", "-", "9", "e", ".", "&", "\xff"}));
    else
        xml.replace(value, length,
                    dice.pick<std::string>({"", "0", "1", "2", "-1", "0.3", "12", "nan", "inf", "1e300", "1e-320",
                                            "2147483647", "1 2 3", "x"}));
}

bool isFinite(const OpenMM::State& state) {
    double sum = state.getPotentialEnergy();
    for (const OpenMM::Vec3& force : state.getForces())
        sum += force.dot(force);
    return std::isfinite(sum);
}

/** Changes one System for each seed. Both outcomes must be common, or the test would show little. */
void checkProperty(unsigned numSeeds, const std::function<void(Dice&, PolarSystem&)>& change) {
    unsigned refused = 0;
    for (unsigned seed = 0; seed < numSeeds; seed++) {
        Dice dice(seed);
        PolarSystem source(seed % 4 == 0, seed);
        // OpenMM leaks a Context whose constructor throws, so the changes enter through reinitialize().
        Simulation simulation(source);
        try {
            change(dice, source);
            simulation.context.reinitialize();
            simulation.context.setPositions(source.positions);
            EXPECT_TRUE(isFinite(simulation.context.getState(OpenMM::State::Energy | OpenMM::State::Forces)))
                << "seed " << seed;
        } catch (const OpenMM::OpenMMException&) {
            refused++;
        }
    }
    EXPECT_GT(refused, numSeeds / 10);
    EXPECT_GT(numSeeds - refused, numSeeds / 10);
}

template <class Force>
void rereadMutated(Dice& dice, Force& force) {
    std::string xml = toXml(force);
    for (int count = 1 + dice.below(2); count > 0; count--)
        mutate(dice, xml);
    force = *fromXml<Force>(xml);
}

} // namespace

TEST(RandomInput, Parameters) {
    checkProperty(600, [](Dice& dice, PolarSystem& source) {
        for (int count = 1 + dice.below(3); count > 0; count--)
            disturb(dice, source);
    });
}

TEST(RandomInput, MultipoleXml) {
    checkProperty(300, [](Dice& dice, PolarSystem& source) { rereadMutated(dice, source.multipoles); });
}

TEST(RandomInput, VdwXml) {
    checkProperty(300, [](Dice& dice, PolarSystem& source) { rereadMutated(dice, source.vdw); });
}
