#include "VdwEngine.h"
#include "openmmpolar/Minimization.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/// nm. A pair with a smaller sigma has no energy to speak of either way, but (r/sigma)^6 would overflow a float.
constexpr double MinSigma = 5e-5;

} // namespace

VdwEngine::VdwEngine(SharedStages& stages, const Model& model, const Defines& defines)
    : stages(stages), device(stages.device), order(stages.order(model.periodic)), programs(device, "vdw.cc", defines),
      replays(device), exclusions(device), results(device, order, "BufferedVdwForce", 2),
      parentsAndKinds(device, "parentsAndKinds", Scalar::Int, 2, device.numAtoms()),
      reductionsAndScales(device, "reductionsAndScales", Scalar::Real, 2, device.numAtoms()),
      pairParameters(device, "pairParameters", Scalar::Real, 2, model.pairParameters.size()),
      softcore(device, "softcore", Scalar::Real, 2, 1), sites(device, "vdwSites", Scalar::Real, 4, device.numAtoms()),
      kinds(device, "vdwKinds", Scalar::Int, 1, device.numAtoms()),
      scales(device, "vdwScales", Scalar::Real, 1, device.numAtoms()) {}

void VdwEngine::upload(const Model& newModel) {
    model = &newModel;
    replays.forget();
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

void VdwEngine::start(Wanted newWanted, double lambda) {
    wanted = newWanted;
    order.update();
    Program& program = programs[wanted];
    const Teamwork work = {device.numAtoms(), device.layout().vdw, order.expectedNeighbors(model->cutoff)};
    const int numParts = (work.numItems - 1) / program.itemsPerLaunch(work) + 1;
    stages.background.fork([&] {
        program.launch("beginVdw", 1, std::pow(lambda, model->softcorePower),
                       model->softcoreAlpha * (1.0 - lambda) * (1.0 - lambda), softcore, results.status);
        replays.run({wanted.index(), numParts}, [&] {
            program.launch("placeVdwSites", device.numAtoms(), order.args(), order.contextSlots, parentsAndKinds,
                           reductionsAndScales, sites, kinds, scales, results.status);
            program.launchTeams("computeVdw", work, device.numAtoms(), order.box.array, sites, order.cellStarts,
                                exclusions.args(program), kinds, scales, reductionsAndScales, model->numTypes,
                                pairParameters, model->cutoff, softcore, results.energies, results.shares,
                                results.coincidentWith, results.status);
            results.enqueueStatus();
        });
    });
}

double VdwEngine::finish() {
    stages.background.join();
    if (wanted.forces)
        results.enqueueForces();
    Status status = results.waitForStatus();
    results.checkPositions(status);
    results.checkSeparations(status);
    if (status.extreme != 0) {
        results.enqueueStatus();
        status = results.waitForStatus();
    }
    results.checkOverflow(status, MinimizationScope::isActive());
    return wanted.energy ? results.readEnergy() : 0.0;
}

} // namespace OpenMMPolar
