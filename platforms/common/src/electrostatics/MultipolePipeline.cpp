#include "electrostatics/MultipolePipeline.h"
#include "openmmapi/src/core/ForceTable.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/// Beyond these, a field (kJ/mol/nm/e) or a factor of the moments may make forces overflow.
constexpr double OrdinaryField = 1e5, OrdinaryFactor = 10.0;

bool isOrdinary(const MultipoleControls& controls) {
    const std::vector<double>& factors = controls.momentFactors;
    return controls.field.dot(controls.field) < OrdinaryField * OrdinaryField &&
           std::all_of(factors.begin(), factors.end(), [](double factor) { return std::abs(factor) < OrdinaryFactor; });
}

} // namespace

MultipolePipeline::MultipolePipeline(Device& device, SpatialOrder& order, const MultipoleModel& model,
                                     const MultipoleVariant& variant, const Defines& defines)
    : totals(device, order), results(device, order, totals, MultipoleForceName, MultipoleSites::SharesPerSite),
      sites(device, order, results, totals, variant, defines), order(order), variant(variant),
      realSpace(device, order, sites, results, model, variant, defines),
      reciprocalSpace(model.boundary.periodic ? std::make_unique<ReciprocalSpace>(device, order, sites, results, totals,
                                                                                  model, variant, defines)
                                              : nullptr),
      solver(DipoleSolver::create(device, sites, realSpace, results, variant, defines)), meshQueue(device, 2),
      statusQueue(device, 2), graphs(device) {}

void MultipolePipeline::upload(const MultipoleModel& newModel) {
    model = &newModel;
    graphs.forget();
    totals.forgetLaunches();
    controls.reset();
    sites.upload(newModel);
    realSpace.upload(newModel);
    if (reciprocalSpace)
        reciprocalSpace->upload(newModel);
    if (solver)
        solver->upload(newModel);
}

void MultipolePipeline::setControls(const MultipoleControls& newControls) {
    if (controls == newControls)
        return;
    totals.forget();
    sites.parameters.uploadControls(newControls);
    controls = newControls;
}

void MultipolePipeline::enqueueBeginning(const PredictorSchedule::Plan& plan, double headroom) {
    totals.forget();
    if (reciprocalSpace)
        reciprocalSpace->update(controls->momentFactors, headroom);
    order.update();
    sites.enqueueBeginning(plan);
}

void MultipolePipeline::enqueuePasses(const Request& request, int first, int last, bool withSetup) {
    const Outputs wanted = request.wanted;
    const bool isQuery = request.isQuery;
    // Whoever wants more than forces waits for the end anyway. And only a solve gives warning of an overflow.
    const bool readsEarly = wanted.forces && !wanted.energy && !isQuery && solver && isOrdinary(*controls);
    graphs.run({first, last, (withSetup ? 1 : 0) + (isQuery ? 2 : 0) + (readsEarly ? 4 : 0), wanted.index()}, [&] {
        for (int pass = first; pass <= last; pass++)
            enqueuePass(request, pass, withSetup && pass == 0);
        if (readsEarly) {
            statusQueue.fork([&] { results.enqueueStatus(); });
            enqueueResults(request);
            statusQueue.join();
        } else {
            enqueueResults(request);
            results.enqueueStatus();
        }
    });
}

void MultipolePipeline::inBothSpaces(const std::function<void()>& real, const std::function<void()>& reciprocal) {
    if (reciprocalSpace)
        meshQueue.fork(reciprocal);
    real();
    meshQueue.join();
}

void MultipolePipeline::enqueuePass(const Request& request, int pass, bool withSetup) {
    const bool needsField = solver || (variant.givenDipoles && request.wanted.index() == 0);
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

void MultipolePipeline::enqueueResults(const Request& request) {
    if (!request.hasResults())
        return;
    // The solver leaves no field at sites whose polarizability is scaled to nothing.
    const bool needsField = variant.derivatives && variant.mutual && model->numPolarizabilityGroups > 1;
    inBothSpaces(
        [&] {
            if (solver && request.wanted.forces)
                solver->enqueueForces();
            if (needsField)
                realSpace.enqueueField(ResultsPass);
            realSpace.enqueueForces(request.wanted);
        },
        [&] {
            reciprocalSpace->enqueueForces(request.wanted);
            if (needsField)
                reciprocalSpace->enqueueGather(ResultsPass);
        });
    sites.enqueueFinish(request.wanted);
    if (request.wanted.forces && !request.isQuery)
        results.enqueueForces();
    for (int index = 0; !request.isQuery && index < static_cast<int>(model->derivativeNames.size()); index++) {
        sites.enqueueDerivative(index);
        totals.enqueueDerivative(model->derivativeNames[index], results.status);
    }
}

} // namespace OpenMMPolar
