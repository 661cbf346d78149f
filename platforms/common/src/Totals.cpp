#include "Totals.h"
#include <algorithm>

namespace OpenMMPolar {

DerivativeStore::DerivativeStore(Device& device, const std::string& parameter) {
    const std::vector<std::string>& names = device.context().getEnergyParamDerivNames();
    OpenMM::ArrayInterface& store = device.context().getEnergyParamDerivBuffer();
    const int column = static_cast<int>(std::find(names.begin(), names.end(), parameter) - names.begin());
    args = {KernelArg(), KernelArg::ofValue(static_cast<int>(names.size())), KernelArg::ofValue(column)};
    args[0].array = &store;
    const size_t block = device.layout().block;
    threads = std::min<size_t>(device.numAtoms(), store.getSize() / names.size() / block * block);
}

Totals::Totals(Device& device, SpatialOrder& order)
    : device(device), order(order), program(device, "totals.cc", boxDefines(BoxShape::None)),
      evaluatedAt(device, "evaluatedAt", Scalar::Mixed, 4, device.numAtoms()),
      terms(device, "siteTerms", Scalar::Real, NumSiteTerms, device.numAtoms()),
      blockSums(device, "blockSums", Scalar::Mixed, NumTotals, MaxSummingBlocks) {}

size_t Totals::threadsFor(size_t items) const {
    return std::min(items, static_cast<size_t>(MaxSummingBlocks) * device.layout().block);
}

void Totals::enqueueSiteTerms(bool withVirial) {
    const int count = withVirial ? LambdaTotal : VirialTotal;
    program.launch("sumSiteTerms", threadsFor(device.numAtoms()), device.numAtoms(), count, terms, blockSums);
}

void Totals::enqueueLambdaDerivative(const std::string& parameter, DeviceArray& status) {
    const DerivativeStore store(device, parameter);
    program.launch("addLambdaDerivative", store.threads, device.numAtoms(), terms, store.args, status);
}

Sums Totals::read() {
    const std::vector<double> shares = blockSums.downloadReals();
    Sums sums;
    for (size_t k = 0; k < shares.size(); k++)
        sums.values.at(k / MaxSummingBlocks) += shares[k];
    return sums;
}

void Totals::remember() {
    isKnown = true;
    knownSort = order.numSorts();
    knownBox = currentBox(device.context());
}

std::optional<Sums> Totals::readIfCurrent(const std::function<void()>& enqueue) {
    if (!isKnown || knownBox != currentBox(device.context()))
        return std::nullopt;
    // Another force may have sorted other positions since. The same positions give the same order again.
    if (knownSort != order.numSorts())
        order.update();
    knownSort = order.numSorts();
    if (!order.isPeriodic())
        order.updateUnwrapping();
    program.launch("countMoved", threadsFor(device.numAtoms()), device.numAtoms(), order.contextArgs(), evaluatedAt,
                   blockSums);
    enqueue();
    const Sums sums = read();
    isKnown = sums.values[MovedTotal] == 0.0;
    return isKnown ? std::optional(sums) : std::nullopt;
}

} // namespace OpenMMPolar
