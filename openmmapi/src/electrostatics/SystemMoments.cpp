#include "openmmapi/src/electrostatics/SystemMoments.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include <array>
#include <cmath>

using OpenMM::Vec3;

namespace OpenMMPolar {

namespace {

using Force = PolarizableMultipoleForce;

/// Debye per e nm, as AmoebaMultipoleForce's system moments have it.
constexpr double DebyePerENm = 48.0321;
constexpr double AngstromsPerNm = 10.0;

Vec3 normalized(const Vec3& v) {
    return v / length(v);
}

/** Adds weight times the outer product of a and b. */
void addOuter(Matrix3& sum, double weight, const Vec3& a, const Vec3& b) {
    for (int row = 0; row < 3; row++)
        sum[row] += b * (weight * a[row]);
}

/** The origin if nothing has a mass. */
Vec3 getCenterOfMass(const OpenMM::System& system, const std::vector<Vec3>& positions) {
    Vec3 moment;
    double totalMass = 0.0;
    for (int i = 0; i < static_cast<int>(positions.size()); i++) {
        moment += positions[i] * system.getParticleMass(i);
        totalMass += system.getParticleMass(i);
    }
    return totalMass > 0.0 ? moment / totalMass : Vec3();
}

} // namespace

Matrix3 getLocalAxes(const Structure& structure, int particle, const MultipoleSite& site) {
    if (site.axisType == Force::NoAxisType)
        return {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)};
    const auto toward = [&](int atom) {
        return atom < 0 ? Vec3() : normalized(getDisplacement(structure, particle, atom));
    };
    const Vec3 u = toward(site.atomZ), v = toward(site.atomX), w = toward(site.atomY);
    Vec3 z = u, hint = v;
    if (site.axisType == Force::Bisector || site.axisType == Force::ThreeFold || site.axisType >= BisectorOnly)
        z = normalized(u + v + w);
    else if (site.axisType == Force::ZBisect)
        hint = v + w;
    if (site.takesXAxisFromLab())
        hint = std::abs(z[0]) < ZOnlyAxisSwitch ? Vec3(1, 0, 0) : Vec3(0, 1, 0);
    const Vec3 x = normalized(hint - z * hint.dot(z));
    const bool mirrored = site.axisType == Force::ZThenX && w.dot(u.cross(v)) > 0.0;
    return {x, mirrored ? x.cross(z) : z.cross(x), z};
}

Matrix3 sumQuadrupoles(const Structure& structure, const std::vector<MultipoleSite>& sites) {
    Matrix3 sum;
    for (int i = 0; i < static_cast<int>(sites.size()); i++) {
        const Matrix3 quadrupole = rotateQuadrupole(structure, i, sites[i]);
        for (int row = 0; row < 3; row++)
            sum[row] += quadrupole[row];
    }
    return sum;
}

std::vector<double> computeSystemMoments(const OpenMM::System& system, const Structure& structure,
                                         const std::vector<MultipoleSite>& sites, const std::vector<Vec3>& dipoles,
                                         const Matrix3& quadrupoles) {
    // With s the offset from the center and P the dipole, M = sum of (q s s + s P + P s).
    const Vec3 center = getCenterOfMass(system, structure.positions);
    double charge = 0.0;
    Vec3 dipole;
    Matrix3 second;
    for (std::size_t i = 0; i < sites.size(); i++) {
        const Vec3 offset = structure.positions[i] - center;
        charge += sites[i].charge;
        dipole += offset * sites[i].charge + dipoles[i];
        addOuter(second, sites[i].charge, offset, offset);
        addOuter(second, 1.0, offset, dipoles[i]);
        addOuter(second, 1.0, dipoles[i], offset);
    }

    // Buckingham's quadrupole is 3/2 (M - I tr M / 3) + 3 sum of Q.
    std::vector<double> moments = {charge, DebyePerENm * dipole[0], DebyePerENm * dipole[1], DebyePerENm * dipole[2]};
    const double trace = second[0][0] + second[1][1] + second[2][2];
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++) {
            const double traceless = second[a][b] - (a == b ? trace / 3 : 0.0);
            moments.push_back(DebyePerENm * AngstromsPerNm * (1.5 * traceless + 3 * quadrupoles[a][b]));
        }
    return moments;
}

Matrix3 rotateQuadrupole(const Structure& structure, int particle, const MultipoleSite& site) {
    constexpr std::array<std::array<int, 3>, 3> Component = {{{0, 1, 2}, {1, 3, 4}, {2, 4, 5}}};
    Matrix3 quadrupole;
    if (!site.hasQuadrupole())
        return quadrupole;
    const Matrix3 axes = getLocalAxes(structure, particle, site);
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            addOuter(quadrupole, site.quadrupole[Component[a][b]], axes[a], axes[b]);
    return quadrupole;
}

} // namespace OpenMMPolar
