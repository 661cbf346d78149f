#include "pairs/PairSum.h"
#include "openmmapi/src/core/Constants.h"
#include <algorithm>
#include <cmath>
#include <utility>

namespace OpenMMPolar {

namespace {

constexpr double LiquidDensity = 100.0; ///< atoms/nm^3
/// In nm. This stands in for no cutoff: the energy has vanished there, but nothing overflows.
constexpr double Unlimited = 100.0;

} // namespace

PairSum::PairSum(Device& device, SpatialOrder& order, Totals& totals, Results& results, std::string kernel)
    : device(device), order(order), totals(totals), results(results), kernel(std::move(kernel)), exclusions(device),
      softCore(device, "softCore", {"SoftCoreFactors", Scalar::Real, 4}, 1),
      sites(device, "sites", Types::Position, device.numAtoms()) {}

void PairSum::upload(const Boundary& newBoundary, const std::vector<std::vector<int>>& excluded) {
    boundary = newBoundary;
    exclusions.upload(excluded);
}

Workload PairSum::work() const {
    // The atoms may be a drop of liquid in an empty box.
    const double inLiquid =
        std::min<double>(device.numAtoms(), LiquidDensity * 4.0 / 3.0 * Pi * std::pow(boundary.cutoff, 3));
    return {device.numAtoms(), device.layout().pairSum, std::max(inLiquid, order.expectedNeighbors(boundary.cutoff))};
}

void PairSum::enqueueBeginning(Program& program, const SoftCore& factors) {
    program.launch("beginPairSum", 1, named("strength", factors.strength), named("eta", factors.eta),
                   named("strengthSlope", factors.strengthSlope), named("etaSlope", factors.etaSlope),
                   named("allowsContact", factors.allowsContact ? 1 : 0), softCore, results.status);
}

KernelArgs PairSum::placeArgs() {
    return kernelArgs(order.args(), order.contextSlots, sites, totals.recordArgs(), results.status);
}

void PairSum::enqueueSum(Program& program, const KernelArgs& functionArgs) {
    const double inverseWidth = boundary.hasSwitch() ? 1 / (boundary.cutoff - boundary.switching) : 0.0;
    program.launchRange(kernel, work(), device.numAtomsArg(), order.box.array, sites, order.cellStarts,
                        exclusions.args(), named("cutoff", boundary.hasCutoff() ? boundary.cutoff : Unlimited),
                        named("inverseWidth", inverseWidth), softCore, totals.terms, results.shares,
                        results.coincidentWith, results.status, functionArgs);
}

} // namespace OpenMMPolar
