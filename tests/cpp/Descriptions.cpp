// Forces as text, so that two can be compared in one assertion.

#include "TestSystems.h"

using namespace OpenMM;

namespace {

template <class... Values>
void print(std::ostream& out, const Values&... values) {
    ((out << std::hexfloat << values << ' '), ...);
    out << '\n';
}

template <class Number>
void printList(std::ostream& out, const std::vector<Number>& values) {
    for (const Number value : values)
        out << std::hexfloat << value << ' ';
    out << '\n';
}

template <class Force>
std::string describeMultipoles(const Force& force) {
    std::ostringstream out;
    double alpha = 0.0;
    int nx = 0, ny = 0, nz = 0;
    force.getPMEParameters(alpha, nx, ny, nz);
    print(out, force.getForceGroup(), force.getNonbondedMethod(), force.getPolarizationType(),
          force.getCutoffDistance(), alpha, nx, ny, nz, force.getAEwald(), force.getPmeBSplineOrder(),
          force.getEwaldErrorTolerance(), force.getMutualInducedMaxIterations(), force.getMutualInducedTargetEpsilon(),
          force.usesPeriodicBoundaryConditions());
    std::vector<int> grid;
    force.getPmeGridDimensions(grid);
    printList(out, grid);
    printList(out, force.getExtrapolationCoefficients());
    for (int i = 0; i < force.getNumMultipoles(); i++) {
        const MultipoleEntry e = MultipoleEntry::from(force, i);
        print(out, e.charge, e.axisType, e.z, e.x, e.y, e.thole, e.damping, e.polarizability);
        printList(out, e.dipole);
        printList(out, e.quadrupole);
        std::vector<std::vector<int>> maps;
        force.getCovalentMaps(i, maps);
        for (const std::vector<int>& map : maps)
            printList(out, map);
    }
    return out.str();
}

template <class Force>
std::string describeVdw(const Force& force) {
    std::ostringstream out;
    print(out, Force::Lambda(), force.getForceGroup(), force.getNonbondedMethod(), force.getPotentialFunction(),
          force.getAlchemicalMethod(), force.getCutoffDistance(), force.getCutoff(), force.getUseDispersionCorrection(),
          force.getUseParticleTypes(), force.getSoftcorePower(), force.getSoftcoreAlpha(),
          force.getSigmaCombiningRule(), force.getEpsilonCombiningRule(), force.usesPeriodicBoundaryConditions());
    double sigma = 0.0, epsilon = 0.0;
    for (int i = 0; i < force.getNumParticleTypes(); i++) {
        force.getParticleTypeParameters(i, sigma, epsilon);
        print(out, sigma, epsilon);
    }
    for (int i = 0, type1 = 0, type2 = 0; i < force.getNumTypePairs(); i++) {
        force.getTypePairParameters(i, type1, type2, sigma, epsilon);
        print(out, type1, type2, sigma, epsilon);
    }
    for (int i = 0; i < force.getNumParticles(); i++) {
        const VdwEntry e = VdwEntry::from(force, i);
        print(out, e.parent, e.sigma, e.epsilon, e.reduction, e.isAlchemical, e.type, e.scale);
        std::vector<int> exclusions;
        force.getParticleExclusions(i, exclusions);
        printList(out, exclusions);
    }
    return out.str();
}

} // namespace

std::string describe(const Multipoles& force) {
    return describeMultipoles(force);
}

std::string describe(const AmoebaMultipoleForce& force) {
    return describeMultipoles(force);
}

std::string describe(const Vdw& force) {
    return describeVdw(force);
}

std::string describe(const AmoebaVdwForce& force) {
    return describeVdw(force);
}
