#include "electrostatics/terms/RealSpace.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/// The near row of an atom in a protein, with room to spare.
constexpr double UsualNearPairs = 64.0;

} // namespace

RealSpace::RealSpace(Device& device, SpatialOrder& order, MultipoleSites& sites, Results& results,
                     const MultipoleModel& model, const MultipoleVariant& variant, const Defines& defines)
    : device(device), order(order), sites(sites), results(results), keepsCouplings(variant.mutual),
      listProgram(device, "neighbors/buildLists.cc", defines),
      fieldProgram(device, "electrostatics/terms/pairFields.cc", defines),
      nearProgram(device, "solver/preconditioner.cc", defines),
      forcePrograms(device, "electrostatics/terms/pairForces.cc", defines), scaledPairs(device),
      scales(device, "scales", Scalar::Real, 4, 0), pairTholes(device, "pairTholes", Scalar::Real, 1, 0),
      farLists(device, "farLists", Scalar::Int, 1, 0), nearLists(device, "nearLists", Scalar::Int, 1, 0),
      listLengths(device, "listLengths", Scalar::Int, 2, device.numAtoms()),
      couplings(device, "couplings", Scalar::Int, 2, 0) {
    setCapacities(model.boundary.periodic ? order.expectedNeighbors(model.boundary.cutoff) : 0.0, UsualNearPairs);
}

void RealSpace::upload(const MultipoleModel& model) {
    cutoff = model.boundary.cutoff;
    beta = model.ewaldAlpha;
    // Pairs with the same scale factors form a class.
    std::vector<double> table = {1.0, 1.0, 1.0, 1.0};
    std::map<std::array<double, 4>, int> classes;
    std::vector<std::vector<int>> partners(device.numAtoms());
    for (const ScaledPair& pair : model.scaledPairs) {
        const std::array<double, 4> factors = {pair.permanent, pair.direct, pair.polar, pair.mutual};
        const auto [known, isNew] = classes.try_emplace(factors, table.size() / 4);
        if (isNew)
            table.insert(table.end(), factors.begin(), factors.end());
        partners[pair.first].push_back(PartnerTable::entry(pair.second, known->second));
        partners[pair.second].push_back(PartnerTable::entry(pair.first, known->second));
    }
    numTholeTypes = model.numTholeTypes;
    pairTholes.upload(model.pairTholes);
    scales.upload(std::move(table));
    scaledPairs.upload(partners);
}

void RealSpace::setCapacities(double far, double near) {
    const auto withMargin = [&](double length) {
        return 8 * static_cast<int>(std::ceil(std::min<double>(1.2 * length, device.numAtoms()) / 8));
    };
    farCapacity = withMargin(far);
    nearCapacity = withMargin(near);
    const size_t numAtoms = device.numAtoms(), readAhead = device.layout().warp;
    farLists.resize(numAtoms * farCapacity + readAhead);
    nearLists.resize(numAtoms * nearCapacity);
    couplings.resize(keepsCouplings ? numAtoms * nearCapacity : 0);
    expectedFar = far;
    expectedNear = near;
}

void RealSpace::grow(const Status& status) {
    const double far = expectedFar, near = expectedNear;
    setCapacities(std::max<double>(far, status.farNeeded), std::max<double>(near, status.nearNeeded));
    try {
        device.requireMemory();
    } catch (const OpenMM::OpenMMException&) {
        setCapacities(far, near); // Other positions may fit.
        throw;
    }
}

KernelArgs RealSpace::listArgs() {
    return listProgram.pack(farCapacity, nearCapacity, farLists, nearLists, listLengths);
}

KernelArgs RealSpace::pairArgs() {
    return listProgram.pack(order.args(), listArgs(), scaledPairs.args(listProgram), scales, sites.polarities,
                            sites.ranges, numTholeTypes, pairTholes, beta);
}

Workload RealSpace::work(int numLanes) const {
    const int pairs = order.isPeriodic() ? farCapacity + nearCapacity : device.numAtoms();
    return {device.numAtoms(), numLanes, static_cast<double>(pairs)};
}

void RealSpace::enqueueLists() {
    listProgram.launchRange("buildPairLists", work(device.layout().search), pairArgs(), order.cellStarts, cutoff,
                            results.coincidentWith, results.status);
}

void RealSpace::enqueueField(int pass) {
    if (hasAllSources(pass))
        fieldProgram.launchRange("computeFirstField", work(device.layout().field), pairArgs(), sites.momentArgs(),
                                 sites.dipoles, sites.realField, couplings, results.status, pass);
    else
        fieldProgram.launchRange("computeMutualField", work(device.layout().field), pairArgs(), sites.sources,
                                 sites.realField, sites.realHessians, results.status, pass);
}

void RealSpace::enqueueNearField(DeviceArray& source, double weight, DeviceArray& result, int pass) {
    nearProgram.launchRange("applyNearField", {device.numAtoms(), device.layout().near, 0.5 * nearCapacity},
                            device.numAtoms(), listArgs(), couplings, sites.polarities, sites.residuals, source, weight,
                            result, results.status, pass);
}

void RealSpace::enqueueForces(Outputs wanted) {
    forcePrograms[wanted].launchRange("computePairForces", work(device.layout().force), pairArgs(), sites.momentArgs(),
                                      sites.dipoles, sites.realSums, sites.realVirials, results.status);
}

} // namespace OpenMMPolar
