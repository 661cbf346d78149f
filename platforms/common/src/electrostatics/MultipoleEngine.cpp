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

/** The squared norm of the true residual over that of the target; 0 unless the solver has only estimated it. */
double shareOfTarget(const Status& status) {
    return static_cast<double>(std::max(status.trueResiduals[0], status.trueResiduals[1])) / WHOLE_TARGET;
}

} // namespace

Defines MultipoleEngine::variantOf(const Model& model) {
    requireComputableBoundary(model);
    PairLists::requireFewClasses(model.scaledPairs);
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
      pipeline(stages, order, model, variant, defines), siteValues(device, order, sites, defines) {}

void MultipoleEngine::upload(const Model& newModel) {
    model = &newModel;
    past = {};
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

void MultipoleEngine::start(Outputs wanted, bool isStep, ForceLimit& limit, SolverStatistics& statistics) {
    wanted.virial = wanted.forces && std::exchange(expectsVirialQuery, false);
    if (variant.derivatives && variant.hasField)
        order.updateUnwrapping();
    begin({wanted, false, isStep}, statistics, &limit);
}

Summation MultipoleEngine::derivativeSummation(int index) {
    // One of OpenMM's evaluations leaves the terms of the last derivative. Nothing overwrites those of an only one.
    const bool hasTerms = !solve.request.isQuery && model->derivativeNames.size() == 1;
    if (hasTerms)
        return {{DerivativeTotal, index, 1}, variant.hasField, [] {}, DerivativeTotal};
    return {{DerivativeTotal, index}, variant.hasField, [this, index] {
                sites.enqueueDerivative(index);
                totals.enqueueSum(DerivativeTotal);
            }};
}

double MultipoleEngine::evaluate(Outputs wanted, SolverStatistics& statistics, const std::vector<double>& guess) {
    begin({wanted, true}, statistics, nullptr, guess);
    return finish(statistics);
}

double MultipoleEngine::addResults(Outputs wanted) {
    solve.request = {wanted, true};
    pipeline.enqueueResultsAlone(solve.request);
    SolverStatistics uncounted;
    complete(uncounted);
    return readEnergy();
}

void MultipoleEngine::begin(const Request& request, SolverStatistics& statistics, ForceLimit* limit,
                            const std::vector<double>& guess) {
    results.beginEvaluation(limit);
    const Flight& flight = stages.flight;
    if (flight.isOn() && std::exchange(assumedFlight, flight.number()) != flight.number())
        assumedPast = past;
    const Past& known = flight.isOn() ? assumedPast : past;
    Beginning beginning;
    beginning.plan = usesPredictor() ? known.schedule.plan(now) : PredictorSchedule::Plan();
    const bool hasOwnGuess = variant.iterates() && !guess.empty();
    if (hasOwnGuess) {
        // The slot that a step would fill next holds nothing of the history.
        siteValues.enqueueMixing(guess, beginning.plan.storeSlot);
        beginning.plan.weights = {};
        beginning.plan.weights.at(beginning.plan.storeSlot) = 1.0;
        beginning.plan.hasGuess = true;
    }
    if (!usesPredictor() || !request.wanted.forces || request.isQuery)
        beginning.plan.storeSlot = -1;
    beginning.target2 = device.numAtoms() * std::pow(model->targetResidual / ResidualDebyePerENm, 2);
    if (beginning.plan.hasGuess && request.hasResults() &&
        SolverShortcuts::canVerify(*model, device.isDouble(Scalar::Real)))
        beginning.margin = known.shortcuts.margin(now);
    solve = {now, currentBox(device.context()), request, beginning};
    solve.hasOwnGuess = hasOwnGuess;
    headroom = 1.0;
    startAttempt(statistics);
    if (flight.isOn())
        solve.addTo(assumedPast);
}

PassForecast& MultipoleEngine::forecastFor(const Solve& kind) {
    if (kind.hasOwnGuess)
        return ofOwnGuesses;
    return forecasts.at((kind.beginning.plan.hasGuess ? 4 : 0) + (kind.beginning.margin > 0.0 ? 2 : 0) +
                        (kind.request.wanted.forces ? 1 : 0));
}

void MultipoleEngine::startAttempt(SolverStatistics& statistics) {
    solve.earlierIterations = solve.beginning.plan.hasGuess ? 1 : 0;
    solve.isFirstCycle = true;
    solve.hasMissed = false;
    pipeline.enqueueBeginning(
        solve.request, solve.beginning, headroom,
        [this, begun = solve, &statistics](const Status& status) { takeIn(begun, status, statistics); });
    Passes passes = {0, sites.induced.numCouplings()};
    if (variant.iterates()) {
        passes = forecastFor(solve).expected(stages.flight.isOn() || solve.hasOwnGuess);
        passes.last = std::min(passes.last, model->maxIterations - solve.earlierIterations);
    }
    pipeline.enqueuePasses(solve.request, passes, true);
}

Status MultipoleEngine::complete(SolverStatistics& statistics) {
    Status status{};
    for (;;) {
        status = results.waitForStatus();
        results.checkPositions(status);
        if (status.culprit[DegenerateFrame] != Unset)
            failDegenerateFrame(results.structure(), *model, status.culprit[DegenerateFrame]);
        results.checkSeparations(status);
        if (makeRoom(status)) {
            startAttempt(statistics);
            continue;
        }
        if (status.failed != 0)
            failures().checkStability(status);
        if (status.solved != 0 && shareOfTarget(status) < 1.0)
            break;
        continueSolve(status, statistics);
    }
    results.endEvaluation(status);
    contact = status.contact;
    return status;
}

double MultipoleEngine::finish(SolverStatistics& statistics) {
    contact = Unset;
    if (stages.flight.isOn())
        return 0.0;
    const Status status = complete(statistics);
    takeIn(solve, status, statistics);
    return readEnergy();
}

void MultipoleEngine::takeIn(Solve done, const Status& status, SolverStatistics& statistics) {
    const int passes = variant.iterates() ? status.lastPass : sites.induced.numCouplings();
    recordStatistics(status, done.earlierIterations + passes, statistics);
    if (done.isFirstCycle) {
        done.outcome = {status.moved != 0, status.guessError};
        forecastFor(done).record(passes, status.firstCoarse);
    } else if (!done.hasMissed) {
        forecastFor(done).record(MaxDirections, Unset);
    }
    done.addTo(past);
}

void MultipoleEngine::Solve::addTo(Past& past) const {
    if (beginning.plan.storeSlot >= 0)
        past.schedule.record(now, box, outcome);
    if (request.isStep)
        past.shortcuts.record(now, hasMissed);
}

void MultipoleEngine::checkContacts() {
    if (contact != Unset && !model->overlap)
        requireNoCollapse(results.structure(), *model, currentControls(), contact, device.context().getStepCount());
}

double MultipoleEngine::readEnergy() {
    if (!solve.request.wanted.energy)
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

bool MultipoleEngine::makeRoom(const Status& status) {
    if (status.searchOverflow != 0 || status.farNeeded != 0 || status.nearNeeded != 0) {
        pipeline.growLists(status);
    } else if (status.gridOverflow != 0 && status.culprit[Catastrophe] == Unset) {
        headroom *= HeadroomStep;
        if (headroom > MaxHeadroom)
            failures().reportMeshOverflow();
        results.status.clear();
    } else {
        return false;
    }
    return true;
}

void MultipoleEngine::continueSolve(const Status& status, SolverStatistics& statistics) {
    const int iterations = solve.earlierIterations + status.lastPass, next = status.lastPass + 1;
    if (iterations >= model->maxIterations || !std::isfinite(status.residualNorm)) {
        recordStatistics(status, iterations, statistics);
        failures().checkStability(status);
        failures().reportNotConverged(statistics);
    }
    if (solve.isFirstCycle)
        solve.outcome = {status.moved != 0, status.guessError};
    const bool hasJustMissed = status.solved != 0;
    solve.hasMissed = solve.hasMissed || hasJustMissed;
    pipeline.enqueueResumption(solve.hasMissed ? 0.0 : solve.beginning.margin);
    if (next <= MaxDirections && !hasJustMissed) {
        const bool isCoarse = status.firstCoarse <= next;
        pipeline.enqueuePasses(solve.request, {next, next, isCoarse ? 0 : next, isCoarse ? next : Unset}, false);
    } else {
        solve.earlierIterations = iterations + 1;
        solve.isFirstCycle = false;
        pipeline.enqueuePasses(solve.request, {}, false);
    }
}

void MultipoleEngine::recordStatistics(const Status& status, int iterations, SolverStatistics& statistics) const {
    const double norm =
        status.isEstimated != 0 ? std::sqrt(shareOfTarget(status) * status.target2) : status.residualNorm;
    statistics.iterations = iterations;
    statistics.residual = ResidualDebyePerENm * norm / std::sqrt(device.numAtoms());
    statistics.totalSolves++;
    statistics.totalIterations += iterations;
}

} // namespace OpenMMPolar
