#include "valence/ValenceEngine.h"
#include "evaluation/Totals.h"
#include "openmmapi/src/core/ForceTable.h"
#include <algorithm>
#include <utility>

namespace OpenMMPolar {

namespace {

/** The types that AMOEBA's force fields hardly use are compiled only where they occur. */
Defines valenceDefines(const ValenceModel& model) {
    const int numRare =
        model.terms[ValenceForce::FourierAngle].size() + model.terms[ValenceForce::WilsonOutOfPlaneBend].size();
    return {{"PERIODIC", flag(model.boundary.periodic)}, {"RARE_TERMS", flag(numRare > 0)}};
}

} // namespace

ValenceEngine::ValenceEngine(Device& device, const ValenceModel& model)
    : device(device), periodic(model.boundary.periodic), programs(device, "valence/valence.cc", valenceDefines(model)),
      terms(device, "terms", Types::Int4, 0), parameters(device, "parameters", Types::Real, 0),
      boxVectors(device, "boxVectors", Types::Mixed, 6), troubles(device, "troubles", Types::Int, 2),
      blockSums(device, "blockSums", Types::Mixed, size_t{NumTermTypes + 9} * MaxSummingBlocks),
      troubleReadback(device.backend().createReadback(troubles.bytes())),
      sumReadback(device.backend().createReadback(blockSums.bytes())) {}

void ValenceEngine::upload(const PackedTerms& packed) {
    std::vector<int> words;
    for (const PackedTerm& term : packed.terms) {
        words.insert(words.end(), term.particles.begin(), term.particles.end());
        words.insert(words.end(), {term.type, term.firstParameter});
    }
    numTerms = static_cast<int>(packed.terms.size());
    terms.upload(std::move(words));
    parameters.upload(packed.parameters);
}

void ValenceEngine::updateBox() {
    const PeriodicBox box = currentBox(device.context());
    if (!periodic || box == uploadedBox)
        return;
    boxVectors.upload(std::vector<double>{box[0][0], box[1][0], box[1][1], box[2][0], box[2][1], box[2][2]});
    uploadedBox = box;
}

KernelArgs ValenceEngine::termArgs() {
    return kernelArgs(named("numTerms", numTerms), terms, parameters, device.positionArgs(), boxVectors, troubles);
}

void ValenceEngine::enqueueForces() {
    if (numTerms > 0)
        programs[ForcesOnly].launch("computeValence", numTerms, termArgs(), device.forceArgs());
}

void ValenceEngine::launchSums(bool checksForces) {
    programs[EnergyOnly].launch("sumValence", std::clamp(numTerms, 1, MaxSummingBlocks * device.layout().block),
                                termArgs(), blockSums, named("checksForces", checksForces ? 1 : 0));
}

void ValenceEngine::enqueueSums() {
    launchSums(false);
    sumReadback->start(blockSums.get());
}

ValenceEngine::Sums ValenceEngine::readSums() {
    const std::vector<double> totals = addBlockSums(device, sumReadback->wait(), NumTermTypes + 9);
    Sums sums{};
    for (int type = 0; type < NumTermTypes; type++)
        sums.energies[type] = totals[type];
    for (int k = 0; k < 9; k++)
        sums.virial[k / 3][k % 3] = totals[NumTermTypes + k];
    return sums;
}

void ValenceEngine::check(ForceLimit& limit) {
    troubleReadback->start(troubles.get());
    report(limit);
}

void ValenceEngine::checkLater(ForceLimit& limit) {
    if (++sinceCheck < CheckInterval)
        return;
    if (isReading)
        report(limit);
    troubleReadback->start(troubles.get());
    isReading = true;
    sinceCheck = 0;
}

void ValenceEngine::report(ForceLimit& limit) {
    isReading = false;
    const auto read = [this] { return *static_cast<const std::array<int, 2>*>(troubleReadback->wait()); };
    if (read() == std::array{0, 0})
        return;
    // The overflow may belong to positions that have been replaced since. One that took effect is still there.
    troubles.clear();
    launchSums(true);
    troubleReadback->start(troubles.get());
    const auto [notFinite, tooLarge] = read();
    troubles.clear();
    if (notFinite == 0 && tooLarge == 0)
        return;
    const Structure structure(*device.context().getContextImpl(), periodic);
    const std::vector<int>& particles = device.context().getAtomIndex();
    if (notFinite != 0)
        failForceOverflow(ValenceForceName, structure, particles[notFinite - 1]);
    limit.report(ValenceForceName, structure, particles[tooLarge - 1]);
}

} // namespace OpenMMPolar
