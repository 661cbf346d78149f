#include "pairs/VdwEngine.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/core/ForceTable.h"
#include <algorithm>
#include <cmath>
#include <utility>

namespace OpenMMPolar {

namespace {

/// nm. A pair with a smaller sigma has no energy to speak of either way, but (r/sigma)^6 would overflow a float.
constexpr double MinSigma = 5e-5;
constexpr double LiquidDensity = 100.0; ///< atoms/nm^3
/// A site's force goes to its particle and to the parent.
constexpr int SharesPerSite = 2;

} // namespace

std::vector<std::string> VdwEngine::derivativesOf(const Model& model) {
    return std::vector<std::string>(model.wantsLambdaDerivative ? 1 : 0, BufferedVdwForce::Lambda());
}

VdwEngine::VdwEngine(SharedStages& stages, const Model& model, const Defines& defines)
    : stages(stages), device(stages.device), order(stages.order(model.boundary.periodic)),
      programs(device, "pairs/pairSum.cc", defines), graphs(device), exclusions(device), totals(device, order),
      results(device, order, totals, VdwForceName, SharesPerSite),
      parentsAndKinds(device, "parentsAndKinds", Scalar::Int, 2, device.numAtoms()),
      reductionsAndScales(device, "reductionsAndScales", Scalar::Real, 2, device.numAtoms()),
      pairParameters(device, "pairParameters", Scalar::Real, 2, model.pairParameters.size()),
      softcore(device, "softcore", Scalar::Real, 4, 1), sites(device, "vdwSites", Scalar::Real, 4, device.numAtoms()),
      kinds(device, "vdwKinds", Scalar::Int, 1, device.numAtoms()),
      scales(device, "vdwScales", Scalar::Real, 1, device.numAtoms()) {}

void VdwEngine::upload(const Model& newModel) {
    model = &newModel;
    graphs.forget();
    totals.forget();
    std::vector<int> indices, receivers;
    std::vector<double> factors, parameters;
    for (int particle = 0; particle < device.numAtoms(); particle++) {
        const VdwSite& site = model->sites[particle];
        indices.insert(indices.end(), {site.parent, 2 * site.type + (site.isAlchemical ? 1 : 0)});
        factors.insert(factors.end(), {site.reduction, site.scale});
        receivers.insert(receivers.end(), {particle, site.reduction == 1.0 ? -1 : site.parent});
    }
    for (const VdwPairParameters& pair : model->pairParameters)
        parameters.insert(parameters.end(), {1.0 / std::max(pair.sigma, MinSigma), pair.epsilon});
    parentsAndKinds.upload(std::move(indices));
    reductionsAndScales.upload(std::move(factors));
    pairParameters.upload(std::move(parameters));
    exclusions.upload(model->exclusions);
    results.setReceivers(receivers);
}

void VdwEngine::start(Outputs newWanted, double newLambda) {
    wanted = newWanted;
    wanted.virial = wanted.forces && std::exchange(expectsVirialQuery, false);
    lambda = newLambda;
    enqueuePairs();
}

void VdwEngine::enqueuePairs() {
    totals.forget();
    results.beginEvaluation();
    order.update();
    Program& program = programs[wanted];
    // The atoms may be a drop of liquid in an empty box.
    const double inLiquid =
        std::min<double>(device.numAtoms(), LiquidDensity * 4.0 / 3.0 * Pi * std::pow(model->boundary.cutoff, 3));
    const Workload work = {device.numAtoms(), device.layout().pairSum,
                           std::max(inLiquid, order.expectedNeighbors(model->boundary.cutoff))};
    const int power = model->softcorePower;
    const double alpha = model->softcoreAlpha, rest = 1.0 - lambda;
    stages.background.fork([&] {
        program.launch("beginVdw", 1, std::pow(lambda, power), alpha * rest * rest,
                       power == 0 ? 0.0 : power * std::pow(lambda, power - 1), -2.0 * alpha * rest, softcore,
                       results.status);
        graphs.run({wanted.index(), program.numParts(work)}, [&] {
            program.launch("placeVdwSites", device.numAtoms(), order.args(), order.contextSlots, parentsAndKinds,
                           reductionsAndScales, sites, kinds, scales, totals.recordArgs(), results.status);
            program.launchRange("computeVdw", work, device.numAtoms(), order.box.array, sites, order.cellStarts,
                                exclusions.args(program), kinds, scales, reductionsAndScales, model->numTypes,
                                pairParameters, model->boundary.cutoff, softcore, totals.terms, results.shares,
                                results.coincidentWith, results.status);
            results.enqueueStatus();
        });
    });
}

double VdwEngine::finish() {
    stages.background.join();
    if (wanted.forces)
        results.enqueueForces();
    if (model->wantsLambdaDerivative)
        totals.enqueueDerivative(BufferedVdwForce::Lambda(), results.status);
    checkOutcome();
    if (!wanted.energy)
        return 0.0;
    totals.enqueueSum(EnergyTotal);
    return totals.read().values[EnergyTotal];
}

void VdwEngine::checkOutcome() {
    const Status status = results.waitForStatus();
    results.checkPositions(status);
    results.checkSeparations(status);
    results.endEvaluation(status);
}

Sums VdwEngine::querySum(int total, double newLambda) {
    const Summation summation = {{total}, false, [&] { totals.enqueueSum(total); }};
    const bool needsEnergy = total == EnergyTotal, needsVirial = total == VirialTotal;
    if ((wanted.energy || !needsEnergy) && (wanted.virial || !needsVirial) && newLambda == lambda)
        if (const std::optional<Sums> sums = totals.readIfCurrent(summation))
            return *sums;
    wanted = {needsEnergy, !needsEnergy, needsVirial};
    lambda = newLambda;
    enqueuePairs();
    stages.background.join();
    checkOutcome();
    return totals.read(summation);
}

Matrix3 VdwEngine::getVirial(double newLambda) {
    expectsVirialQuery = true;
    return querySum(VirialTotal, newLambda).virial();
}

} // namespace OpenMMPolar
