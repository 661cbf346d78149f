#include "pairs/VdwEngine.h"
#include "openmmapi/src/core/ForceTable.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/// A site's force goes to its particle and to the parent.
constexpr int SharesPerSite = 2;

/// In nm. A site with a parent is nearly always a hydrogen, and its bond shorter than this.
constexpr double LongBond = 0.16;

double usualShift(const VdwModel& model) {
    double share = 0.0;
    for (const VdwSite& site : model.sites)
        share = std::max(share, std::abs(1 - site.reduction));
    return share * LongBond;
}

} // namespace

std::vector<std::string> VdwEngine::derivativesOf(const Model& model) {
    return std::vector<std::string>(model.wantsLambdaDerivative ? 1 : 0, model.lambdaName);
}

VdwEngine::VdwEngine(SharedStages& stages, const Model& model, const Defines& defines)
    : PairEngine(stages, {VdwForceName, "pairs/vdw.cc", "computeVdw", SharesPerSite}, model.boundary.periodic, defines),
      parameters(device, model), kinds(device, "kinds", Types::Int, device.numAtoms()),
      scales(device, "scales", Types::Real, device.numAtoms()) {
    pairSum.setBoundary(model.boundary, usualShift(model));
}

void VdwEngine::upload(const Model& newModel) {
    model = &newModel;
    forgetModel(derivativesOf(newModel));
    parameters.upload(newModel);
    pairSum.setBoundary(model->boundary, usualShift(*model));
    pairSum.upload(model->exclusions, model->scaledPairs);
    results.setReceivers(model->listReceivers());
}

KernelArgs VdwEngine::enqueuePlacing(Program& program) {
    program.launch("placeVdwSites", device.numAtoms(), pairSum.placeArgs(), parameters.parentsAndKinds,
                   parameters.reductionsAndScales, kinds, scales);
    return kernelArgs(kinds, scales, parameters.reductionsAndScales, named("numTypes", model->numTypes),
                      parameters.pairParameters);
}

} // namespace OpenMMPolar
