#include "MultipoleEngine.h"
#include "openmmpolar/Minimization.h"
#include "openmmpolar/internal/Constants.h"
#include <algorithm>
#include <cmath>
#include <utility>

namespace OpenMMPolar {

namespace {

const std::string ForceName = "PolarizableMultipoleForce";
/// After the mesh overflows, its sums get this much coarser, up to the limit.
constexpr double HeadroomStep = 16.0, MaxHeadroom = 1e12;
/// Beyond these, a field (kJ/mol/nm/e) or a factor of the moments may make forces overflow.
constexpr double OrdinaryField = 1e5, OrdinaryFactor = 10.0;

int indexOfLargest(const std::vector<double>& values) {
    return static_cast<int>(std::max_element(values.begin(), values.end()) - values.begin());
}

} // namespace

Defines MultipoleEngine::variantOf(const Model& model) {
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
    : stages(stages), device(stages.device), order(stages.order(model.usePme)), variant(variant),
      results(device, order, ForceName, MultipoleSites::SharesPerSite), totals(device, order),
      sites(device, order, results, totals, variant, defines),
      realSpace(device, order, sites, results, model, variant, defines),
      reciprocalSpace(model.usePme ? std::make_unique<ReciprocalSpace>(device, order, sites, results, totals, model,
                                                                       variant, defines)
                                   : nullptr),
      solver(DipoleSolver::create(device, sites, realSpace, results, variant, defines)), meshQueue(device, 2),
      statusQueue(device, 2), replays(device) {}

void MultipoleEngine::upload(const Model& newModel) {
    model = &newModel;
    replays.forget();
    totals.forgetLaunches();
    schedule.clear();
    controls.reset();
    givenDipoleEngine.reset();
    sites.upload(newModel);
    realSpace.upload(newModel);
    if (reciprocalSpace)
        reciprocalSpace->upload(newModel);
    if (solver)
        solver->upload(newModel);
}

void MultipoleEngine::setControls(const MultipoleControls& newControls) {
    if (controls == newControls)
        return;
    totals.forget();
    sites.uploadControls(newControls);
    controls = newControls;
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

void MultipoleEngine::start(Wanted newWanted) {
    newWanted.virial = newWanted.forces && std::exchange(expectsVirialQuery, false);
    if (variant.derivatives && variant.hasField)
        order.updateUnwrapping();
    begin(newWanted, false);
}

Summation MultipoleEngine::derivativeSummation(int index) {
    // One of OpenMM's evaluations leaves the terms of the last derivative, and nothing else writes those of an only
    // one.
    const bool hasTerms = !isQuery && model->derivativeNames.size() == 1;
    return {{DerivativeTotal, index, hasTerms ? 1 : 0}, variant.hasField, [this, index, hasTerms] {
                if (!hasTerms)
                    sites.enqueueDerivative(index);
                totals.enqueueSum(DerivativeTotal);
            }};
}

double MultipoleEngine::evaluate(Wanted newWanted, SolverStatistics& statistics) {
    begin(newWanted, true);
    return finish(statistics);
}

double MultipoleEngine::addResults(Wanted newWanted) {
    wanted = newWanted;
    isQuery = true;
    enqueueResults();
    results.enqueueStatus();
    SolverStatistics uncounted;
    complete(uncounted);
    return readEnergy();
}

void MultipoleEngine::begin(Wanted newWanted, bool forQuery) {
    wanted = newWanted;
    isQuery = forQuery;
    results.beginEvaluation();
    plan = usesPredictor() ? schedule.plan(device.context().getTime()) : PredictorSchedule::Plan();
    if (!usesPredictor() || !wanted.forces || isQuery)
        plan.storeSlot = -1;
    headroom = 1.0;
    startAttempt();
}

std::array<int, 3>& MultipoleEngine::recentPassesOfThisKind() {
    return recentPasses.at((plan.hasGuess ? 2 : 0) + (wanted.forces ? 1 : 0));
}

void MultipoleEngine::startAttempt() {
    totals.forget();
    if (reciprocalSpace)
        reciprocalSpace->update(controls->momentFactors, headroom);
    order.update();
    sites.enqueueBeginning(plan);
    progress = {plan.hasGuess ? 1 : 0, 0, true};
    int last = variant.extrapolated ? static_cast<int>(model->orderWeights.size()) - 1 : 0;
    if (iterates()) {
        std::array<int, 3> recent = recentPassesOfThisKind();
        std::sort(recent.begin(), recent.end());
        last = std::min(recent[1], model->maxIterations - progress.earlierIterations);
    }
    enqueuePasses(0, last, true);
}

void MultipoleEngine::enqueuePasses(int first, int last, bool withSetup) {
    progress.lastEnqueued = last;
    // Whoever wants more than forces waits for the end anyway. And only a solve gives warning of an overflow.
    const bool readsEarly = wanted.forces && !wanted.energy && !isQuery && solver && hasOrdinaryControls();
    replays.run({first, last, (withSetup ? 1 : 0) + (isQuery ? 2 : 0) + (readsEarly ? 4 : 0), wanted.index()}, [&] {
        for (int pass = first; pass <= last; pass++)
            enqueuePass(pass, withSetup && pass == 0);
        if (readsEarly) {
            statusQueue.fork([&] { results.enqueueStatus(); });
            enqueueResults();
            statusQueue.join();
        } else {
            enqueueResults();
            results.enqueueStatus();
        }
    });
}

bool MultipoleEngine::hasOrdinaryControls() const {
    const std::vector<double>& factors = controls->momentFactors;
    return controls->field.dot(controls->field) < OrdinaryField * OrdinaryField &&
           std::all_of(factors.begin(), factors.end(), [](double factor) { return std::abs(factor) < OrdinaryFactor; });
}

void MultipoleEngine::inBothSpaces(const std::function<void()>& real, const std::function<void()>& reciprocal) {
    if (reciprocalSpace)
        meshQueue.fork(reciprocal);
    real();
    meshQueue.join();
}

void MultipoleEngine::enqueuePass(int pass, bool withSetup) {
    const bool needsField = solver || (variant.givenDipoles && wanted.index() == 0);
    if (withSetup)
        sites.enqueuePreparation();
    if (pass > 0)
        solver->enqueueSources(pass);
    inBothSpaces(
        [&] {
            if (withSetup)
                realSpace.enqueueLists();
            if (needsField)
                realSpace.enqueueField(pass);
        },
        [&] {
            if (withSetup)
                reciprocalSpace->enqueueSplines();
            if (needsField)
                reciprocalSpace->enqueueField(pass);
        });
    if (solver)
        solver->enqueueUpdate(pass);
}

void MultipoleEngine::enqueueResults() {
    if (!hasResults())
        return;
    // The solver leaves no field at sites whose polarizability is scaled to nothing.
    const bool needsField = variant.derivatives && variant.mutual && model->numPolarizabilityGroups > 1;
    inBothSpaces(
        [&] {
            if (solver && wanted.forces)
                solver->enqueueForces();
            if (needsField)
                realSpace.enqueueField(Unset);
            realSpace.enqueueForces(wanted);
        },
        [&] {
            reciprocalSpace->enqueueForces(wanted);
            if (needsField)
                reciprocalSpace->enqueueGather(Unset);
        });
    sites.enqueueFinish(wanted);
    if (wanted.forces && !isQuery)
        results.enqueueForces();
    for (int index = 0; !isQuery && index < static_cast<int>(model->derivativeNames.size()); index++) {
        sites.enqueueDerivative(index);
        totals.enqueueDerivative(model->derivativeNames[index], results.status);
    }
}

Status MultipoleEngine::waitForStatus() {
    const Status status = results.waitForStatus();
    if (status.extreme == 0 || status.solved == 0)
        return status;
    results.enqueueStatus();
    return results.waitForStatus();
}

Status MultipoleEngine::complete(SolverStatistics& statistics) {
    Status status{};
    for (;;) {
        status = waitForStatus();
        results.checkPositions(status);
        if (status.culprit[DegenerateFrame] != Unset)
            failDegenerateFrame(results.structure(), *model, status.culprit[DegenerateFrame]);
        results.checkSeparations(status);
        if (retryIfOutOfRoom(status))
            continue;
        if (status.failed != 0)
            checkStability(status);
        if (progress.isFirstCycle)
            outcome = {status.moved != 0, status.guessError};
        if (status.solved != 0)
            break;
        continueSolve(status, statistics);
    }
    results.checkOverflow(status, MinimizationScope::isActive());
    if (status.forceTooLarge == 0) // Otherwise a query must meet that error.
        totals.remember();
    return status;
}

double MultipoleEngine::finish(SolverStatistics& statistics) {
    const Status status = complete(statistics);
    const int passes = iterates() ? status.lastPass : progress.lastEnqueued;
    count(status, progress.earlierIterations + passes, statistics);
    std::array<int, 3>& recent = recentPassesOfThisKind();
    recent = {progress.isFirstCycle ? passes : MaxDirections, recent[0], recent[1]};
    if (plan.storeSlot >= 0)
        schedule.record(device.context().getTime(), currentBox(device.context()), outcome);
    return readEnergy();
}

double MultipoleEngine::readEnergy() {
    if (!wanted.energy)
        return 0.0;
    const bool isInField = controls->field != OpenMM::Vec3();
    const Sums sums = totals.read({{}, isInField, [&] {
                                       totals.enqueueSum(EnergyTotal);
                                       if (isInField)
                                           sites.enqueueDipoleSums();
                                   }});
    return sums.values[EnergyTotal] + (isInField ? externalEnergy(sums) : 0.0);
}

double MultipoleEngine::externalEnergy(const Sums& sums) const {
    return -controls->field.dot(sums.vector(ChargeDipoleTotal) + sums.vector(SiteDipoleTotal));
}

bool MultipoleEngine::retryIfOutOfRoom(const Status& status) {
    if (status.farNeeded != 0 || status.nearNeeded != 0) {
        realSpace.grow(status);
    } else if (status.gridOverflow != 0 && status.culprit[Catastrophe] == Unset) {
        headroom *= HeadroomStep;
        if (headroom > MaxHeadroom) {
            const int particle = indexOfLargest(lengths(sites.dipoles));
            failForceOverflow(ForceName, results.structure(), particle);
        }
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
        count(status, iterations, statistics);
        checkStability(status);
        std::vector<double> residuals = lengths(sites.residuals);
        for (double& residual : residuals)
            residual *= ResidualDebyePerENm;
        failNotConverged(results.structure(), *model, statistics, residuals);
    }
    if (progress.lastEnqueued < MaxDirections) {
        enqueuePasses(progress.lastEnqueued + 1, progress.lastEnqueued + 1, false);
    } else {
        progress = {iterations + 1, 0, false};
        enqueuePasses(0, 0, false);
    }
}

void MultipoleEngine::count(const Status& status, int iterations, SolverStatistics& statistics) const {
    statistics.iterations = iterations;
    statistics.residual = ResidualDebyePerENm * status.residualNorm / std::sqrt(device.numAtoms());
    statistics.totalSolves++;
    statistics.totalIterations += iterations;
}

/** For each particle, the length of its longest vector in any set. NaN counts as infinite. */
std::vector<double> MultipoleEngine::lengths(DeviceArray& vectors) {
    std::vector<double> result(device.numAtoms());
    for (int set = 0; set < variant.numSets; set++) {
        const std::vector<OpenMM::Vec3> values = sites.download(vectors, set);
        for (size_t i = 0; i < result.size(); i++) {
            const double length = std::sqrt(values[i].dot(values[i]));
            result[i] = std::max(result[i], std::isnan(length) ? HUGE_VAL : length);
        }
    }
    return result;
}

void MultipoleEngine::checkStability(const Status& status) {
    int particle = status.culprit[Catastrophe];
    if (particle == Unset) {
        const std::vector<double> sizes = lengths(status.negativeCurvature != 0 ? sites.residuals : sites.dipoles);
        particle = indexOfLargest(sizes);
        if (status.failed == 0 && sizes[particle] <= MaxInducedDipole)
            return;
    }
    failCatastrophe(results.structure(), *model, particle);
}

} // namespace OpenMMPolar
