#include "ForceProxy.h"
#include "openmmpolar/PolarizableMultipoleForce.h"
#include <array>
#include <vector>

namespace OpenMMPolar {

namespace {

using Force = PolarizableMultipoleForce;

constexpr int Version = 1;
constexpr std::array<const char*, Force::CovalentEnd> MapNames = {"bond12",  "bond13",  "bond14",  "bond15",
                                                                  "group11", "group12", "group13", "group14"};

void writeSettings(ElementWriter& root, const Force& force) {
    std::vector<int> grid;
    force.getPmeGridDimensions(grid);
    root.set("nonbondedMethod", force.getNonbondedMethod())
        .set("polarizationType", force.getPolarizationType())
        .set("cutoffDistance", force.getCutoffDistance())
        .set("ewaldAlpha", force.getAEwald())
        .set("pmeGrid", grid)
        .set("ewaldErrorTolerance", force.getEwaldErrorTolerance())
        .set("maxIterations", force.getMutualInducedMaxIterations())
        .set("targetEpsilon", force.getMutualInducedTargetEpsilon())
        .set("extrapolationCoefficients", force.getExtrapolationCoefficients())
        .set("useDipolePredictor", force.getUseDipolePredictor());
}

void readSettings(const ElementReader& root, Force& force) {
    force.setNonbondedMethod(static_cast<Force::NonbondedMethod>(root.get<int>("nonbondedMethod")));
    force.setPolarizationType(static_cast<Force::PolarizationType>(root.get<int>("polarizationType")));
    force.setCutoffDistance(root.get<double>("cutoffDistance"));
    force.setAEwald(root.get<double>("ewaldAlpha"));
    force.setPmeGridDimensions(root.getNumbers<int>("pmeGrid"));
    force.setEwaldErrorTolerance(root.get<double>("ewaldErrorTolerance"));
    force.setMutualInducedMaxIterations(root.get<int>("maxIterations"));
    force.setMutualInducedTargetEpsilon(root.get<double>("targetEpsilon"));
    force.setExtrapolationCoefficients(root.getNumbers<double>("extrapolationCoefficients"));
    force.setUseDipolePredictor(root.getBool("useDipolePredictor"));
}

void writeParticle(ElementWriter entry, const Force& force, int index) {
    double charge = 0.0, thole = 0.0, damping = 0.0, polarity = 0.0;
    std::vector<double> dipole, quadrupole;
    int axisType = 0, z = 0, x = 0, y = 0;
    force.getMultipoleParameters(index, charge, dipole, quadrupole, axisType, z, x, y, thole, damping, polarity);
    entry.set("charge", charge).set("dipole", dipole).set("quadrupole", quadrupole);
    entry.set("axisType", axisType).set("atomZ", z).set("atomX", x).set("atomY", y);
    entry.set("thole", thole).set("dampingFactor", damping).set("polarizability", polarity);
    std::vector<std::vector<int>> maps;
    force.getCovalentMaps(index, maps);
    for (int type = 0; type < Force::CovalentEnd; type++)
        entry.set(MapNames[type], maps[type]);
}

void readParticle(const ElementReader& entry, Force& force) {
    const int index = force.addMultipole(
        entry.get<double>("charge"), entry.getNumbers<double>("dipole"), entry.getNumbers<double>("quadrupole"),
        entry.get<int>("axisType"), entry.get<int>("atomZ"), entry.get<int>("atomX"), entry.get<int>("atomY"),
        entry.get<double>("thole"), entry.get<double>("dampingFactor"), entry.get<double>("polarizability"));
    for (int type = 0; type < Force::CovalentEnd; type++)
        force.setCovalentMap(index, static_cast<Force::CovalentType>(type), entry.getNumbers<int>(MapNames[type]));
}

void writeForce(ElementWriter& root, const Force& force) {
    writeSettings(root, force);
    ElementWriter particles = root.addList("Particles", force.getNumMultipoles());
    for (int i = 0; i < force.getNumMultipoles(); i++)
        writeParticle(particles.addEntry("Particle"), force, i);
}

void readForce(const ElementReader& root, Force& force) {
    readSettings(root, force);
    for (const ElementReader& entry : root.getList("Particles", "Particle"))
        readParticle(entry, force);
}

const ForceProxy<Force> proxy(MultipoleForceName, Version, writeForce, readForce);

} // namespace

} // namespace OpenMMPolar
