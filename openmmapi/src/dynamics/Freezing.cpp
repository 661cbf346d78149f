#include "openmmapi/src/dynamics/Freezing.h"
#include "openmmapi/src/core/PeriodicBox.h"
#include "openmmapi/src/electrostatics/SystemMoments.h"
#include <map>

using OpenMM::Vec3;

namespace OpenMMPolar {

namespace {

using Force = PolarizableMultipoleForce;

/// The share of the mean induced dipole that is frozen. A frozen dipole feels a torque, and an induced one does not.
constexpr double FrozenShare = 0.75;
/// The share of the mean outer force on a bond that its push takes over. Water's density and its heat of vaporization
/// at 8 fs both rise with it. At 1 the density is too high, and at 0.9 the heat is too low.
constexpr double PushShare = 0.95;

Vec3 unit(const Vec3& v) {
    return v == Vec3() ? v : v / length(v);
}

/** A lab vector's components along the axes of a site. Those that take their x axis from the lab keep only z. */
Vec3 inLocalFrame(const MultipoleSite& site, const Structure& structure, int particle, const Vec3& v) {
    const auto [x, y, z] = getLocalAxes(structure, particle, site);
    return site.takesXAxisFromLab() ? Vec3(0.0, 0.0, v.dot(z)) : Vec3(v.dot(x), v.dot(y), v.dot(z));
}

std::array<double, 8> typeOf(const MultipoleSite& site) {
    return {site.charge,           site.dipole[0],      site.dipole[1],      site.dipole[2],
            site.quadrupoleNorm(), site.polarizability, 1.0 * site.axisType, 1.0 * site.momentGroup};
}

/** For each site, the mean of valueOf(particle) over the sites of its type. */
template <class Value, class Function>
std::vector<Value> meansByType(const MultipoleModel& model, const Function& valueOf) {
    std::map<std::array<double, 8>, std::pair<Value, int>> sums;
    std::vector<const std::pair<Value, int>*> ofSites;
    for (const MultipoleSite& site : model.sites) {
        std::pair<Value, int>& sum = sums[typeOf(site)];
        sum = {sum.first + valueOf(static_cast<int>(ofSites.size())), sum.second + 1};
        ofSites.push_back(&sum);
    }
    std::vector<Value> means;
    means.reserve(ofSites.size());
    for (const std::pair<Value, int>* sum : ofSites)
        means.push_back(sum->first / sum->second);
    return means;
}

} // namespace

std::vector<FrozenSite> freezeDipoles(const MultipoleModel& model, const Structure& structure,
                                      const std::vector<Vec3>& induced) {
    const auto localDipole = [&](int particle) {
        const MultipoleSite& site = model.sites[particle];
        return site.axisType == Force::NoAxisType ? Vec3() : inLocalFrame(site, structure, particle, induced[particle]);
    };
    std::vector<FrozenSite> frozen;
    for (const Vec3& dipole : meansByType<Vec3>(model, localDipole))
        frozen.push_back({dipole * FrozenShare});
    return frozen;
}

void freezePushes(const OpenMM::System& system, const MultipoleModel& model, const VdwModel& vdw,
                  const Structure& structure, const std::vector<Vec3>& outerForces, std::vector<FrozenSite>& frozen) {
    // The force along a bond is its acceleration times the reduced mass.
    const std::vector<double> pushes = meansByType<double>(model, [&](int particle) {
        const int parent = vdw.sites[particle].parent;
        const double own = system.getParticleMass(particle), other = system.getParticleMass(parent);
        if (parent == particle || own == 0.0 || other == 0.0)
            return 0.0;
        const Vec3 relative = (outerForces[particle] * other - outerForces[parent] * own) / (own + other);
        return relative.dot(unit(getDisplacement(structure, parent, particle)));
    });
    for (size_t particle = 0; particle < frozen.size(); particle++)
        frozen[particle].push = PushShare * pushes[particle];
}

} // namespace OpenMMPolar
