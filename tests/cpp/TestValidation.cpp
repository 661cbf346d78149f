// Each bad parameter is refused alike at creation, in an update and after XML, and does no lasting harm.

#include "TestSystems.h"
#include "openmm/AmoebaGeneralizedKirkwoodForce.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include "openmmapi/src/vdw/VdwModel.h"
#include <cmath>
#include <tuple>

using namespace OpenMMPolar;

namespace {

template <class Force>
using Edit = std::function<void(Force&)>;

template <class Force>
void checkRefusal(int forceIndex, const Edit<Force>& edit, const std::vector<std::string>& phrases) {
    SCOPED_TRACE(phrases.back());
    PolarSystem source(true);
    auto& force = dynamic_cast<Force&>(source.system.getForce(forceIndex));
    Simulation simulation(source);
    const double energy = simulation.energy();
    const Force good = force;
    edit(force);

    for (const bool throughXml : {false, true}) {
        if (throughXml)
            force = *fromXml<Force>(toXml(force));
        EXPECT_TRUE(failsWith([&] { force.updateParametersInContext(simulation.context); }, phrases));
    }
    EXPECT_DOUBLE_EQ(simulation.energy(), energy);
    // This runs the code of Context creation. OpenMM would leak a Context whose constructor throws.
    EXPECT_TRUE(failsWith([&] { simulation.context.reinitialize(); }, phrases));

    force = good;
    simulation.context.reinitialize();
    simulation.context.setPositions(source.positions);
    EXPECT_DOUBLE_EQ(simulation.energy(), energy);
}

void checkMultipoles(const Edit<Multipoles>& edit, const std::string& phrase) {
    checkRefusal(0, edit, {"PolarizableMultipoleForce: ", phrase});
}

void checkVdw(const Edit<Vdw>& edit, const std::string& phrase) {
    checkRefusal(1, edit, {"BufferedVdwForce: ", phrase});
}

/** An edit of particle 2, which is chiral with the frame atoms 1, 3 and 4. */
template <class Force, class Entry>
Edit<Force> editParticle(const Edit<Entry>& edit) {
    return [edit](Force& force) {
        Entry entry = Entry::from(force, 2);
        edit(entry);
        entry.setIn(force, 2);
    };
}

void checkMultipole(const Edit<MultipoleEntry>& edit, const std::string& phrase) {
    checkMultipoles(editParticle<Multipoles>(edit), "particle 2: " + phrase);
}

void checkVdwParticle(const Edit<VdwEntry>& edit, const std::string& phrase) {
    checkVdw(editParticle<Vdw>(edit), "particle 2: " + phrase);
}

} // namespace

TEST(Validation, NumbersThatAreNotFinite) {
    for (const double bad : {NaN, -Infinity}) {
        const std::string is = std::isnan(bad) ? " is nan" : " is -inf";
        checkMultipole([&](auto& e) { e.charge = bad; }, "the charge" + is);
        checkMultipole([&](auto& e) { e.dipole[2] = bad; }, "the dipole component" + is);
        checkMultipole([&](auto& e) { e.quadrupole[7] = bad; }, "the quadrupole component" + is);
        checkMultipoles([&](auto& f) { f.setExtrapolationCoefficients({1, bad}); }, "extrapolation coefficient" + is);
    }
}

TEST(Validation, NumbersThatMustNotBeNegative) {
    for (const auto& [value, text] : {std::pair(NaN, "nan"), {Infinity, "inf"}, {-0.25, "-0.25"}}) {
        const double bad = value;
        const std::string is = std::string(" is ") + text;
        checkMultipole([&](auto& e) { e.thole = bad; }, "the Thole parameter" + is);
        checkMultipole([&](auto& e) { e.damping = bad; }, "the damping factor" + is);
        checkMultipole([&](auto& e) { e.polarizability = bad; }, "the polarizability" + is);
        checkMultipoles([&](auto& f) { f.setCutoffDistance(bad); }, "cutoff" + is);
        checkMultipoles([&](auto& f) { f.setAEwald(bad); }, "alpha" + is);
        checkMultipoles([&](auto& f) { f.setEwaldErrorTolerance(bad); }, "tolerance" + is);
        checkMultipoles([&](auto& f) { f.setMutualInducedTargetEpsilon(bad); }, "epsilon" + is);
        checkVdwParticle([&](auto& e) { e.reduction = bad; }, "the reduction factor" + is);
        checkVdwParticle([&](auto& e) { e.scale = bad; }, "the scale factor" + is);
        checkVdw([&](auto& f) { f.setParticleTypeParameters(1, bad, 1); }, "type 1: the sigma" + is);
        checkVdw([&](auto& f) { f.setParticleTypeParameters(1, 1, bad); }, "type 1: the epsilon" + is);
        checkVdw([&](auto& f) { f.addTypePair(0, 1, bad, 1); }, "type pair 1: the sigma" + is);
        checkVdw([&](auto& f) { f.addTypePair(0, 1, 1, bad); }, "type pair 1: the epsilon" + is);
        checkVdw([&](auto& f) { f.setCutoffDistance(bad); }, "cutoff" + is);
        checkVdw([&](auto& f) { f.setSoftcoreAlpha(bad); }, "softcore alpha" + is);
    }
}

TEST(Validation, Quadrupoles) {
    checkMultipole([](auto& e) { e.quadrupole[4] += 0.001; }, "the quadrupole has a trace of 0.001");
    for (const int offDiagonal : {1, 2, 5})
        checkMultipole([&](auto& e) { e.quadrupole[offDiagonal] += 0.001; }, "the quadrupole differs from its");
}

TEST(Validation, FrameAtoms) {
    checkMultipole([](auto& e) { e.z = 12; }, "the Z frame atom 12 is out of range");
    checkMultipole([](auto& e) { e.y = -2; }, "the Y frame atom -2 is out of range");
    checkMultipole([](auto& e) { e.x = -1; }, "the X frame atom is -1");
    checkMultipole([](auto& e) { e.x = 2; }, "the X frame atom 2 is the particle itself");
    checkMultipole([](auto& e) { e.y = 1; }, "the Z frame atom and the Y frame atom are both particle 1");
    for (const int type : {Multipoles::ZBisect, Multipoles::ThreeFold})
        checkMultipole([&](auto& e) { std::tie(e.axisType, e.y) = std::pair(type, -1); }, "the Y frame atom is -1");
}

TEST(Validation, Indices) {
    checkMultipoles(
        [](auto& f) {
            f.setCovalentMap(3, Multipoles::Covalent13, {1, 12});
        },
        "particle 3: the Covalent13 index 12 is out of range");
    checkMultipoles([](auto& f) { f.setCovalentMap(3, Multipoles::PolarizationCovalent14, {-1}); },
                    "particle 3: the PolarizationCovalent14 index -1 is out of range");
    checkVdwParticle([](auto& e) { e.parent = 12; }, "the parent index 12 is out of range");
    checkVdwParticle([](auto& e) { e.type = -1; }, "the type index -1 is out of range");
    checkVdw([](auto& f) { f.setParticleExclusions(4, {12}); }, "particle 4: the exclusion index 12 is out of range");
    checkVdw([](auto& f) { f.addTypePair(3, 0, 1, 1); }, "type pair 1: the type index 3 is out of range");
    checkVdw([](auto& f) { f.addTypePair(0, -1, 1, 1); }, "type pair 1: the type index -1 is out of range");
}

TEST(Validation, SolverSettings) {
    checkMultipoles([](auto& f) { f.setMutualInducedTargetEpsilon(0); }, "target epsilon is 0");
    checkMultipoles([](auto& f) { f.setMutualInducedMaxIterations(0); }, "iteration limit is 0");
    const auto noCoefficients = [](Multipoles& force) {
        force.setPolarizationType(Multipoles::Extrapolated);
        force.setExtrapolationCoefficients({});
    };
    checkMultipoles(noCoefficients, "no extrapolation coefficients");
}

TEST(Validation, PmeSettings) {
    checkMultipoles([](auto& f) { f.setCutoffDistance(0); }, "cutoff is 0");
    checkMultipoles([](auto& f) { f.setCutoffDistance(0.96); }, "cutoff of 0.96 nm is more than half");
    checkMultipoles([](auto& f) { f.setPMEParameters(3, 16, -16, 16); }, "grid size is -16");
    checkMultipoles([](auto& f) { f.setPMEParameters(3, 16, 4, 16); }, "16 x 4 x 16 is too small");
    checkMultipoles([](auto& f) { f.setPMEParameters(3, 1 << 30, 1 << 30, 1 << 30); }, "the limit is 268435456");
    for (const auto& [tolerance, phrase] :
         {std::pair(0.0, "tolerance is 0."), {0.5, "tolerance is 0.5"}, {1e-300, "the limit is 268435456"}}) {
        const auto automatic = [value = tolerance](Multipoles& force) {
            force.setPMEParameters(0, 0, 0, 0);
            force.setEwaldErrorTolerance(value);
        };
        checkMultipoles(automatic, phrase);
    }
}

TEST(Validation, VdwSettings) {
    checkVdw([](auto& f) { f.setCutoffDistance(0); }, "cutoff is 0");
    checkVdw([](auto& f) { f.setCutoffDistance(0.96); }, "cutoff of 0.96 nm is more than half");
    checkVdw([](auto& f) { f.setSoftcorePower(-1); }, "softcore power is -1");
    checkVdw([](auto& f) { f.setSigmaCombiningRule("HHG"); }, "sigma combining rule 'HHG' is unknown");
    checkVdw([](auto& f) { f.setEpsilonCombiningRule(""); }, "epsilon combining rule '' is unknown");
    checkVdw([](auto& f) { f.setParticleTypeParameters(0, 0, 1); }, "type 0: the sigma is 0");
    checkVdw([](auto& f) { f.setParticleTypeParameters(0, 1e200, 1); }, "overflows");
    checkVdw([](auto& f) { f.addTypePair(0, 0, 0.9, 1e308); }, "dispersion correction is not finite");
}

TEST(Validation, ParticleCounts) {
    PolarSystem source(false);
    const auto check = [&](const std::string& phrase) {
        EXPECT_TRUE(failsWith([&] { createMultipoleModel(source.system, source.multipoles); }, {phrase}));
        EXPECT_TRUE(failsWith([&] { createVdwModel(source.system, source.vdw); }, {phrase}));
    };
    source.system.addParticle(1.0);
    check("has 12 particles, but the System has 13");
    for (int i = source.system.getNumParticles(); i <= MaxParticles; i++)
        source.system.addParticle(1.0);
    check("has 16777217 particles, but the limit is 16777216");
}

TEST(Validation, VdwParametersOfSingleParticles) {
    OpenMM::System system;
    Vdw force;
    for (int i = 0; i <= MaxVdwTypes; i++)
        force.addParticle(system.addParticle(1.0), 0.1 + 1e-5 * i, 0.1, 0.0);
    EXPECT_TRUE(failsWith([&] { createVdwModel(system, force); }, {"particle 4096", "more than 4096 different"}));
    force.setParticleParameters(5, 5, NaN, 0.1, 0.0);
    EXPECT_TRUE(failsWith([&] { createVdwModel(system, force); }, {"particle 5: the sigma is nan"}));
}

TEST(Validation, GeneralizedKirkwood) {
    PolarSystem source(false);
    source.system.addForce(new OpenMM::AmoebaGeneralizedKirkwoodForce);
    EXPECT_TRUE(failsWith([&] { createMultipoleModel(source.system, source.multipoles); }, {"force 2", "Kirkwood"}));
}
