#ifndef OPENMMPOLAR_TESTS_TESTSYSTEMS_H_
#define OPENMMPOLAR_TESTS_TESTSYSTEMS_H_

#include "OpenMMPolar.h"
#include "openmm/AmoebaMultipoleForce.h"
#include "openmm/AmoebaVdwForce.h"
#include "openmm/State.h"
#include "openmm/VerletIntegrator.h"
#include "openmm/serialization/XmlSerializer.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"
#include "openmmapi/src/forces/PolarForceImpl.h"
#include "openmmapi/src/interop/privates/OpenMMPrivates.h"
#include <functional>
#include <gtest/gtest.h>
#include <limits>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

using Multipoles = OpenMMPolar::PolarizableMultipoleForce;
using Vdw = OpenMMPolar::BufferedVdwForce;
using Vectors = std::vector<OpenMM::Vec3>;

constexpr double NaN = std::numeric_limits<double>::quiet_NaN();
constexpr double Infinity = std::numeric_limits<double>::infinity();

/** The arguments of addMultipole(), for OpenMM's force and the plugin's. */
struct MultipoleEntry {
    double charge = 0.0;
    std::vector<double> dipole = std::vector<double>(3), quadrupole = std::vector<double>(9);
    int axisType = Multipoles::NoAxisType, z = -1, x = -1, y = -1;
    double thole = 0.39, damping = 0.3, polarizability = 0.0007;

    template <class Force>
    static MultipoleEntry from(const Force& force, int index) {
        MultipoleEntry e;
        force.getMultipoleParameters(index, e.charge, e.dipole, e.quadrupole, e.axisType, e.z, e.x, e.y, e.thole,
                                     e.damping, e.polarizability);
        return e;
    }
    template <class Force>
    int addTo(Force& force) const {
        return force.addMultipole(charge, dipole, quadrupole, axisType, z, x, y, thole, damping, polarizability);
    }
    template <class Force>
    void setIn(Force& force, int index) const {
        force.setMultipoleParameters(index, charge, dipole, quadrupole, axisType, z, x, y, thole, damping,
                                     polarizability);
    }
};

/** The arguments of setParticleParameters(), for OpenMM's force and the plugin's. */
struct VdwEntry {
    int parent = 0;
    double sigma = 0.0, epsilon = 0.0, reduction = 0.0;
    bool isAlchemical = false;
    int type = -1;
    double scale = 1.0;

    template <class Force>
    static VdwEntry from(const Force& force, int index) {
        VdwEntry e;
        force.getParticleParameters(index, e.parent, e.sigma, e.epsilon, e.reduction, e.isAlchemical, e.type, e.scale);
        return e;
    }
    template <class Force>
    void setIn(Force& force, int index) const {
        force.setParticleParameters(index, parent, sigma, epsilon, reduction, isAlchemical, type, scale);
    }
};

/**
 * Two seeded random chains of six atoms, as two polarization groups each, in a triclinic box. Force 0 is OpenMM's
 * multipole force, and force 1 its van der Waals force.
 */
struct StockSystem {
    static constexpr int NumParticles = 12;

    explicit StockSystem(bool periodic, unsigned seed = 1);

    OpenMM::System system;
    Vectors positions;
    OpenMM::AmoebaMultipoleForce* stockMultipoles;
    OpenMM::AmoebaVdwForce* stockVdw;
};

/** The same after accelerate(). */
struct PolarSystem : StockSystem {
    explicit PolarSystem(bool periodic, unsigned seed = 1);

    Multipoles& multipoles;
    Vdw& vdw;
};

/** Unrelated particles with default multipoles, and the model that a platform would get for them. */
struct Particles {
    explicit Particles(int count) {
        for (int i = 0; i < count; i++) {
            system.addParticle(1.0);
            MultipoleEntry().addTo(force);
        }
    }
    OpenMMPolar::MultipoleModel model() const { return OpenMMPolar::createMultipoleModel(system, force); }
    std::vector<int> ofEachSite(int OpenMMPolar::MultipoleSite::*member) const {
        std::vector<int> values;
        for (const OpenMMPolar::MultipoleSite& site : model().sites)
            values.push_back(site.*member);
        return values;
    }

    OpenMM::System system;
    Multipoles force;
};

/** A Context with its Integrator. */
struct Simulation {
    /** Sets the positions, if there are any. */
    Simulation(const OpenMM::System& system, const Vectors& positions, OpenMM::Platform& platform);
    explicit Simulation(const StockSystem& source, const std::string& platform = "Reference");

    double energy(int groups = -1) const;
    Vectors forces() const;

    /** These belong to the System's force of that index, which is one of the plugin's. */
    OpenMMPolar::PolarForceImpl& impl(int index) {
        return dynamic_cast<OpenMMPolar::PolarForceImpl&>(*OpenMMPolar::getImplOf(context).getForceImpls()[index]);
    }
    template <class Kernel>
    Kernel& kernel(int index) {
        return dynamic_cast<Kernel&>(*impl(index).findKernel());
    }

    OpenMM::VerletIntegrator integrator{0.0005};
    OpenMM::Context context;
};

/** Succeeds if the action throws an OpenMMException whose message holds each of the phrases. */
testing::AssertionResult failsWith(const std::function<void()>& action, const std::vector<std::string>& phrases);

/** The norm of the difference over the norm of the expected vectors. */
double relativeError(const Vectors& actual, const Vectors& expected);

/** Gives every setting of a force of OpenMM's, or of the plugin's, a value other than its default. */
template <class Force>
void changeMultipoleSettings(Force& force) {
    force.setName("electrostatics");
    force.setForceGroup(31);
    force.setNonbondedMethod(Force::PME);
    force.setPolarizationType(Force::Extrapolated);
    force.setCutoffDistance(0.7);
    force.setPMEParameters(4.1, 20, 24, 30);
    force.setEwaldErrorTolerance(7.5e-4);
    force.setMutualInducedMaxIterations(33);
    force.setMutualInducedTargetEpsilon(2e-7);
    force.setExtrapolationCoefficients({0.25, -0.5, 1.25});
}

template <class Force>
void changeVdwSettings(Force& force) {
    force.setName("dispersion");
    force.setForceGroup(7);
    force.setNonbondedMethod(Force::CutoffPeriodic);
    force.setPotentialFunction(Force::LennardJones);
    force.setAlchemicalMethod(Force::Annihilate);
    force.setCutoffDistance(0.8);
    force.setUseDispersionCorrection(false);
    force.setSoftcorePower(3);
    force.setSoftcoreAlpha(0.45);
    force.setSigmaCombiningRule("GEOMETRIC");
    force.setEpsilonCombiningRule("W-H");
}

/** Everything that a force's getters give, apart from its name and the predictor, with numbers exact. */
std::string describe(const Multipoles& force);
std::string describe(const OpenMM::AmoebaMultipoleForce& force);
std::string describe(const Vdw& force);
std::string describe(const OpenMM::AmoebaVdwForce& force);

template <class Object>
std::string toXml(const Object& object) {
    std::ostringstream stream;
    OpenMM::XmlSerializer::serialize(&object, "Force", stream);
    return stream.str();
}

template <class Object>
std::unique_ptr<Object> fromXml(const std::string& xml) {
    std::istringstream stream(xml);
    return std::unique_ptr<Object>(OpenMM::XmlSerializer::deserialize<Object>(stream));
}

#endif
