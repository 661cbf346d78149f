#include "MultipoleParameters.h"
#include "openmmpolar/internal/Constants.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/// The places in a table of kernels/controls.cc after the field: a factor that is always 0, and the groups' factors.
constexpr int ZeroFactor = 3, FirstFactor = 4;

template <class Controls>
void appendTable(std::vector<double>& tables, const Controls& values) {
    const OpenMM::Vec3 field = values.field / CoulombConstant;
    tables.insert(tables.end(), {field[0], field[1], field[2], 0.0});
    tables.insert(tables.end(), values.momentFactors.begin(), values.momentFactors.end());
    tables.insert(tables.end(), values.polarizabilityFactors.begin(), values.polarizabilityFactors.end());
}

/** Polarity in kernels/multipoles.cc. The bound keeps a product of two within the range of a float. */
std::array<double, 4> polarityOf(const MultipoleSite& site) {
    const double inverseCube = site.dampingFactor > 0.0 ? std::min(1e15, std::pow(site.dampingFactor, -3)) : 0.0;
    const bool varies = site.polarizabilityGroup != 0 && site.polarizability > 0.0;
    return {inverseCube, site.thole, site.polarizability,
            (site.hasMoments() ? 1.0 : 0.0) + (varies ? 2.0 : 0.0) + 4.0 * site.tholeType};
}

/**
 * (f^2, t) with t = (x/a)^(2/3), for the value x of Thole's exponent from which damping changes nothing at the working
 * precision. A pair is damped while r^2 < f_i^2 f_j^2 max(t_i, t_j).
 */
std::array<double, 2> reachOf(const MultipoleSite& site, double leastThole, bool isDouble) {
    const double undamped = isDouble ? 45.0 : 25.0;
    return {site.dampingFactor * site.dampingFactor, std::pow(undamped / std::max(leastThole, 1e-20), 2.0 / 3.0)};
}

/** For each Thole type, the smallest Thole parameter of its pairs. */
std::vector<double> leastPairTholes(const MultipoleModel& model) {
    std::vector<double> least(model.numTholeTypes, HUGE_VAL);
    for (size_t k = 0; k < model.pairTholes.size(); k++)
        if (model.pairTholes[k] >= 0.0)
            least[k / model.numTholeTypes] = std::min(least[k / model.numTholeTypes], model.pairTholes[k]);
    return least;
}

} // namespace

MultipoleParameters::MultipoleParameters(Device& device)
    : frames(device, "frames", Scalar::Int, 4, device.numAtoms()),
      moments(device, "localMoments", Scalar::Real, 4, 2 * static_cast<size_t>(device.numAtoms())),
      momentsYz(device, "localMomentsYz", Scalar::Real, 1, device.numAtoms()),
      polarities(device, "particlePolarities", Scalar::Real, 4, device.numAtoms()),
      reaches(device, "particleReaches", Scalar::Real, 2, device.numAtoms()),
      groups(device, "groups", Scalar::Int, 2, device.numAtoms()), controls(device, "controls", Scalar::Real, 1, 0),
      device(device) {}

void MultipoleParameters::upload(const MultipoleModel& newModel, bool polarizable) {
    model = &newModel;
    const std::vector<double> leastTholes = leastPairTholes(newModel);
    std::vector<int> definitions;
    std::vector<double> low, high, yz, polarity, reach;
    for (const MultipoleSite& site : model->sites) {
        const std::array<double, 6>& q = site.quadrupole;
        const std::array<double, 4> values = polarityOf(site);
        definitions.insert(definitions.end(), {site.atomZ, site.atomX, site.atomY, site.axisType});
        low.insert(low.end(), {site.dipole[0], site.dipole[1], site.dipole[2], site.charge});
        high.insert(high.end(), {q[0], q[1], q[2], q[3]});
        yz.push_back(q[4]);
        polarity.insert(polarity.end(), values.begin(), values.end());
        for (double value :
             reachOf(site, std::min(site.thole, leastTholes[site.tholeType]), device.isDouble(Scalar::Real)))
            reach.push_back(polarizable ? value : 0.0);
    }
    low.insert(low.end(), high.begin(), high.end());
    frames.upload(std::move(definitions));
    moments.upload(std::move(low));
    momentsYz.upload(std::move(yz));
    polarities.upload(std::move(polarity));
    reaches.upload(std::move(reach));
    exclude({});
}

void MultipoleParameters::uploadControls(const MultipoleControls& values) {
    std::vector<double> tables;
    appendTable(tables, values);
    for (const Slopes& slopes : values.slopes)
        appendTable(tables, slopes);
    controls.upload(std::move(tables));
}

void MultipoleParameters::exclude(const std::vector<int>& particles) {
    std::vector<int> places;
    for (const MultipoleSite& site : model->sites)
        places.insert(places.end(), {FirstFactor + site.momentGroup,
                                     FirstFactor + model->numMomentGroups + site.polarizabilityGroup});
    for (size_t particle : particles)
        places[2 * particle] = ZeroFactor;
    groups.upload(std::move(places));
}

int MultipoleParameters::startOfSlopes(int derivative) const {
    return (derivative + 1) * (FirstFactor + model->numMomentGroups + model->numPolarizabilityGroups);
}

} // namespace OpenMMPolar
