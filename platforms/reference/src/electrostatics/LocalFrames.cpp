#include "electrostatics/LocalFrames.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/electrostatics/MultipoleFailures.h"

namespace OpenMMPolar::Reference {

namespace {

using Force = PolarizableMultipoleForce;

/**
 * An axis type, as weights of the unit vectors to the Z, X and Y atoms. One sum is the direction of the z axis. The
 * other is a guide, whose part perpendicular to z is the direction of the x axis.
 */
struct AxisRule {
    int numAtoms;
    std::array<double, 3> z, guide;
};

AxisRule axisRule(int axisType) {
    switch (axisType) {
    case Force::ZThenX:
        return {2, {1, 0, 0}, {0, 1, 0}};
    case Force::Bisector:
        return {2, {1, 1, 0}, {0, 1, 0}};
    case Force::ZBisect:
        return {3, {1, 0, 0}, {0, 1, 1}};
    case Force::ThreeFold:
        return {3, {1, 1, 1}, {0, 1, 0}};
    case BisectorOnly: // From here on, the guide is fixed in the lab.
        return {2, {1, 1, 0}, {0, 0, 0}};
    case ThreeFoldOnly:
        return {3, {1, 1, 1}, {0, 0, 0}};
    default: // ZOnly
        return {1, {1, 0, 0}, {0, 0, 0}};
    }
}

/** A vector as its direction and its length. */
struct Direction {
    Vec3 unit;
    double size = 0.0;

    /** Turns a derivative with respect to the unit vector into one with respect to the vector. */
    Vec3 pullBack(const Vec3& derivative) const { return (derivative - unit * unit.dot(derivative)) / size; }
};

/** The frame of one site that has an axis type. */
class Frame {
public:
    Frame(const MultipoleModel& model, const Structure& structure, int particle) : particle(particle) {
        const auto normalize = [&](const Vec3& v) {
            const double size = length(v);
            if (size < MinFrameVector)
                failDegenerateFrame(structure, model, particle);
            return Direction{v / size, size};
        };
        const MultipoleSite& site = model.sites[particle];
        rule = axisRule(site.axisType);
        atoms = {site.atomZ, site.atomX, site.atomY};
        Vec3 zSum;
        for (int k = 0; k < rule.numAtoms; k++) {
            arms[k] = normalize(displacement(structure, particle, atoms[k]));
            zSum += arms[k].unit * rule.z[k];
            guide += arms[k].unit * rule.guide[k];
        }
        z = normalize(zSum);
        if (site.takesXAxisFromLab())
            guide = std::abs(z.unit[0]) < ZOnlyAxisSwitch ? Vec3(1, 0, 0) : Vec3(0, 1, 0);
        x = normalize(guide - z.unit * guide.dot(z.unit));
        y = z.unit.cross(x.unit);
        isMirrored = site.axisType == Force::ZThenX && site.atomY >= 0 &&
                     displacement(structure, particle, site.atomY).dot(y) > 0.0;
    }

    /** The matrix that takes local coordinates to the lab's. */
    Matrix3 toLab() const { return transpose({x.unit, isMirrored ? -y : y, z.unit}); }

    /** The chain rule from the frame's rotation back to its atoms. */
    void addGradients(std::vector<SiteTerms>& terms) const {
        // The frame turns by z x dz + z [y.dguide - (guide.z) y.dz] / |x|, with x before it is normalized.
        const Vec3 rotation = terms[particle].rotation;
        const Vec3 byGuide = y * (rotation.dot(z.unit) / x.size);
        const Vec3 byZSum = z.pullBack(rotation.cross(z.unit) - byGuide * guide.dot(z.unit));
        for (int k = 0; k < rule.numAtoms; k++) {
            const Vec3 gradient = arms[k].pullBack(byZSum * rule.z[k] + byGuide * rule.guide[k]);
            addPairGradient(terms, particle, atoms[k], arms[k].unit * arms[k].size, gradient);
        }
    }

private:
    int particle;
    AxisRule rule{};
    std::array<int, 3> atoms{};
    std::array<Direction, 3> arms;
    Direction z, x;
    Vec3 y, guide;
    bool isMirrored = false;
};

} // namespace

std::vector<Multipole> rotateMoments(const MultipoleModel& model, const Structure& structure) {
    std::vector<Multipole> moments(model.sites.size());
    for (size_t i = 0; i < moments.size(); i++) {
        const MultipoleSite& site = model.sites[i];
        const auto& [xx, xy, xz, yy, yz, zz] = site.quadrupole;
        moments[i] = {site.charge, site.dipole, {Vec3(xx, xy, xz), Vec3(xy, yy, yz), Vec3(xz, yz, zz)}};
        if (site.axisType == Force::NoAxisType)
            continue;
        const Matrix3 toLab = Frame(model, structure, static_cast<int>(i)).toLab();
        moments[i].dipole = multiply(toLab, site.dipole);
        moments[i].quadrupole = transformSymmetric(toLab, moments[i].quadrupole);
    }
    return moments;
}

void addFrameGradients(const MultipoleModel& model, const Structure& structure, std::vector<SiteTerms>& terms) {
    for (size_t i = 0; i < terms.size(); i++)
        if (model.sites[i].axisType != Force::NoAxisType)
            Frame(model, structure, static_cast<int>(i)).addGradients(terms);
}

} // namespace OpenMMPolar::Reference
