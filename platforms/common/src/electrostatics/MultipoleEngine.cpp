#include "electrostatics/MultipoleEngine.h"
#include "openmmapi/src/core/Constants.h"
#include "openmmapi/src/electrostatics/MultipoleFailures.h"
#include <algorithm>
#include <cmath>
#include <utility>

namespace OpenMMPolar {

namespace {

/// After the mesh overflows, its sums get this much coarser, up to the limit.
constexpr double HeadroomStep = 16.0, MaxHeadroom = 1e12;

} // namespace

Defines MultipoleEngine::variantOf(const Model& model) {
    requireComputableBoundary(model);
    Defines defines = MultipoleVariant(model).defines();
    // No kernel mentions this, but the engine's arrays depend on it.
    for (int points : model.grid)
        defines["GRID_OF_THE_MODEL"] += std::to_string(points) + ' ';
    return defines;
}

MultipoleEngine::MultipoleEngine(SharedStages& stages, const Model& model, const Defines& defines)
    : MultipoleEngine(stages, model, MultipoleVariant(model), defines) {}

MultipoleEngine::MultipoleEngine(SharedStages& stages, const Model& model, const MultipoleVariant& variant,
                                 const Defines& defines)
    : stages(stages), device(stages.device), order(stages.order(model.boundary.periodic)), variant(variant),
      pipeline(device, order, model, variant, defines) {}

void MultipoleEngine::upload(const Model& newModel) {
    model = &newModel;
    schedule.clear();
    givenDipoleEngine.reset();
    pipeline.upload(newModel);
}

MultipoleEngine& MultipoleEngine::companion() {
    if (!givenDipoleEngine) {
        const MultipoleVariant given = variant.withGivenDipoles();
        Defines defines = given.defines();
        defines.merge(boxDefines(order.isPeriodic() ? BoxShape::Triclinic : BoxShape::None));
        auto created = std::make_unique<MultipoleEngine>(stages, *model, given, defines);
        created->upload(*model);
        givenDipoleEngine = std::move(created);
    }
    return *givenDipoleEngine;
}

void MultipoleEngine::start(Outputs wanted, ForceLimit& limit) {
    wanted.virial = wanted.forces && std::exchange(expectsVirialQuery, false);
    if (variant.derivatives && variant.hasField)
        order.updateUnwrapping();
    begin({wanted, false}, &limit);
}

Summation MultipoleEngine::derivativeSummation(int index) {
    // One of OpenMM's evaluations leaves the terms of the last derivative. Nothing overwrites those of an only one.
    const bool hasTerms = !request.isQuery && model->derivativeNames.size() == 1;
    return {{DerivativeTotal, index, hasTerms ? 1 : 0}, variant.hasField, [this, index, hasTerms] {
                if (!hasTerms)
                    sites.enqueueDerivative(index);
                totals.enqueueSum(DerivativeTotal);
            }};
}

double MultipoleEngine::evaluate(Outputs wanted, SolverStatistics& statistics) {
    begin({wanted, true});
    return finish(statistics);
}

double MultipoleEngine::addResults(Outputs wanted) {
    request = {wanted, true};
    pipeline.enqueueResults(request);
    results.enqueueStatus();
    SolverStatistics uncounted;
    complete(uncounted);
    return readEnergy();
}

void MultipoleEngine::begin(const Request& newRequest, ForceLimit* limit) {
    request = newRequest;
    results.beginEvaluation(limit);
    plan = usesPredictor() ? schedule.plan(now) : PredictorSchedule::Plan();
    if (!usesPredictor() || !request.wanted.forces || request.isQuery)
        plan.storeSlot = -1;
    headroom = 1.0;
    startAttempt();
}

void MultipoleEngine::startAttempt() {
    pipeline.enqueueBeginning(plan, headroom);
    progress = {plan.hasGuess ? 1 : 0, 0, true};
    const int last = variant.iterates() ? std::min(forecast.expected(plan.hasGuess, request.wanted.forces),
                                                   model->maxIterations - progress.earlierIterations)
                                        : std::max(sites.induced.numOrders() - 1, 0);
    enqueuePasses(0, last, true);
}

void MultipoleEngine::enqueuePasses(int first, int last, bool withSetup) {
    progress.lastEnqueued = last;
    pipeline.enqueuePasses(request, first, last, withSetup);
}

Status MultipoleEngine::complete(SolverStatistics& statistics) {
    Status status{};
    for (;;) {
        status = results.waitForStatus();
        results.checkPositions(status);
        if (status.culprit[DegenerateFrame] != Unset)
            failDegenerateFrame(results.structure(), *model, status.culprit[DegenerateFrame]);
        results.checkSeparations(status);
        if (retryIfOutOfRoom(status))
            continue;
        if (status.failed != 0)
            failures().checkStability(status);
        if (progress.isFirstCycle)
            outcome = {status.moved != 0, status.guessError};
        if (status.solved != 0)
            break;
        continueSolve(status, statistics);
    }
    results.endEvaluation(status);
    contact = status.contact;
    return status;
}

double MultipoleEngine::finish(SolverStatistics& statistics) {
    const Status status = complete(statistics);
    const int passes = variant.iterates() ? status.lastPass : progress.lastEnqueued;
    recordStatistics(status, progress.earlierIterations + passes, statistics);
    forecast.record(plan.hasGuess, request.wanted.forces, progress.isFirstCycle ? passes : MaxDirections);
    if (plan.storeSlot >= 0)
        schedule.record(now, currentBox(device.context()), outcome);
    return readEnergy();
}

void MultipoleEngine::checkContacts() {
    if (contact != Unset)
        requireNoCollapse(results.structure(), *model, currentControls(), contact, device.context().getStepCount());
}

double MultipoleEngine::readEnergy() {
    if (!request.wanted.energy)
        return 0.0;
    const bool isInField = currentControls().field != OpenMM::Vec3();
    const Sums sums = totals.read({{}, isInField, [&] {
                                       totals.enqueueSum(EnergyTotal);
                                       if (isInField)
                                           sites.enqueueDipoleSums();
                                   }});
    return sums.values[EnergyTotal] + (isInField ? externalEnergy(sums) : 0.0);
}

double MultipoleEngine::externalEnergy(const Sums& sums) const {
    return -currentControls().field.dot(sums.vector(ChargeDipoleTotal) + sums.vector(SiteDipoleTotal));
}

bool MultipoleEngine::retryIfOutOfRoom(const Status& status) {
    if (status.farNeeded != 0 || status.nearNeeded != 0) {
        pipeline.growLists(status);
    } else if (status.gridOverflow != 0 && status.culprit[Catastrophe] == Unset) {
        headroom *= HeadroomStep;
        if (headroom > MaxHeadroom)
            failures().reportMeshOverflow();
        results.status.clear();
    } else {
        return false;
    }
    startAttempt();
    return true;
}

void MultipoleEngine::continueSolve(const Status& status, SolverStatistics& statistics) {
    const int iterations = progress.earlierIterations + progress.lastEnqueued;
    if (iterations >= model->maxIterations || !std::isfinite(status.residualNorm)) {
        recordStatistics(status, iterations, statistics);
        failures().checkStability(status);
        failures().reportNotConverged(statistics);
    }
    if (progress.lastEnqueued < MaxDirections) {
        enqueuePasses(progress.lastEnqueued + 1, progress.lastEnqueued + 1, false);
    } else {
        progress = {iterations + 1, 0, false};
        enqueuePasses(0, 0, false);
    }
}

void MultipoleEngine::recordStatistics(const Status& status, int iterations, SolverStatistics& statistics) const {
    statistics.iterations = iterations;
    statistics.residual = ResidualDebyePerENm * status.residualNorm / std::sqrt(device.numAtoms());
    statistics.totalSolves++;
    statistics.totalIterations += iterations;
}

} // namespace OpenMMPolar
