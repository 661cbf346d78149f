#include "electrostatics/MultipolePipeline.h"
#include "electrostatics/terms/Ewald.h"
#include "openmmapi/src/core/ForceTable.h"
#include "solver/DiisSolver.h"
#include "solver/PerturbationSolver.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

namespace {

/// Beyond this, in kJ/mol/nm/e, a field may make forces overflow.
constexpr double OrdinaryField = 1e5;
/// Two sites with an effective charge of this many e exert about MaxForce/16 on each other at ExtremeDistance.
constexpr double OrdinaryCharge = 50.0;

/** A charge whose force at ExtremeDistance is about as large as that of any site's moments. */
double largestEffectiveCharge(const MultipoleModel& model) {
    double largest = 0.0;
    for (const MultipoleSite& site : model.sites) {
        const double r = ExtremeDistance;
        largest = std::max(largest,
                           std::abs(site.charge) + 3 * length(site.dipole) / r + 10 * site.quadrupoleNorm() / (r * r));
    }
    return largest;
}

/** Whether forces can overflow only through a close pair or a large induced dipole, which the status reports. */
bool isOrdinary(const MultipoleControls& controls, double effectiveCharge) {
    const std::vector<double>& factors = controls.momentFactors;
    return controls.field.dot(controls.field) < OrdinaryField * OrdinaryField &&
           std::all_of(factors.begin(), factors.end(),
                       [&](double factor) { return std::abs(factor) * effectiveCharge < OrdinaryCharge; });
}

} // namespace

MultipolePipeline::MultipolePipeline(Device& device, SpatialOrder& order, const MultipoleModel& model,
                                     const MultipoleVariant& variant, const Defines& defines)
    : totals(device, order), results(device, order, totals, MultipoleForceName, MultipoleSites::SharesPerSite),
      sites(device, order, results, totals, variant, defines), order(order), variant(variant),
      lists(device, order, model.boundary.cutoff, variant.iterates(), defines),
      realSpace(device, lists, sites, results.status, defines), longRangeQueue(device, 2), statusQueue(device, 2),
      graphs(device) {
    if (variant.ewald)
        longRange = std::make_unique<Ewald>(device, order, sites, results.status, totals, model, variant, defines);
    DeviceArray& controlTables = sites.parameters.controls;
    if (variant.iterates())
        solver = std::make_unique<DiisSolver>(device, sites.induced, lists, controlTables, results.status, defines);
    else if (variant.solves())
        solver = std::make_unique<PerturbationSolver>(device, sites.induced, controlTables, results.status,
                                                      variant.extrapolated, defines);
}

void MultipolePipeline::upload(const MultipoleModel& newModel) {
    model = &newModel;
    effectiveCharge = largestEffectiveCharge(newModel);
    graphs.forget();
    totals.forgetLaunches();
    controls.reset();
    sites.upload(newModel);
    lists.upload(newModel.boundary.cutoff, newModel.scaledPairs);
    realSpace.upload(newModel);
    if (longRange)
        longRange->upload(newModel);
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
    if (longRange)
        longRange->prepare(*controls, headroom);
    order.update();
    sites.enqueueBeginning(plan);
}

void MultipolePipeline::enqueuePasses(const Request& request, int first, int last, bool withSetup) {
    const Outputs wanted = request.wanted;
    const bool isQuery = request.isQuery;
    // Whoever wants more than forces waits for the end anyway. And only a solve gives warning of an overflow.
    const bool readsEarly =
        wanted.forces && !wanted.energy && !isQuery && solver && isOrdinary(*controls, effectiveCharge);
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

void MultipolePipeline::sideBySide(const std::function<void()>& ofPairs, const std::function<void()>& ofLongRange) {
    if (longRange)
        longRangeQueue.fork(ofLongRange);
    ofPairs();
    longRangeQueue.join();
}

void MultipolePipeline::enqueuePass(const Request& request, int pass, bool withSetup) {
    const bool needsField = solver || (variant.givenDipoles && request.wanted.index() == 0);
    if (withSetup)
        sites.enqueuePreparation(lists.ranges);
    if (pass > 0)
        solver->enqueueSources(pass);
    sideBySide(
        [&] {
            if (withSetup)
                lists.enqueueBuild(sites.induced.polarizabilities, results.coincidentWith, results.status);
            if (needsField)
                realSpace.enqueueField(pass);
        },
        [&] {
            if (withSetup)
                longRange->enqueueSetup();
            if (needsField)
                longRange->enqueueField(pass);
        });
    if (solver)
        solver->enqueueUpdate(pass);
}

void MultipolePipeline::enqueueResults(const Request& request) {
    if (!request.hasResults())
        return;
    // The solver leaves no field at sites whose polarizability is scaled to nothing.
    const bool needsField = variant.derivatives && variant.mutual && model->numPolarizabilityGroups > 1;
    sideBySide(
        [&] {
            if (solver && request.wanted.forces)
                solver->enqueueForces();
            if (needsField)
                realSpace.enqueueField(ResultsPass);
            realSpace.enqueueForces(request.wanted);
        },
        [&] { longRange->enqueueForces(request.wanted, needsField); });
    sites.enqueueFinish(request.wanted);
    if (request.wanted.forces && !request.isQuery)
        results.enqueueForces();
    for (int index = 0; !request.isQuery && index < static_cast<int>(model->derivativeNames.size()); index++) {
        sites.enqueueDerivative(index);
        totals.enqueueDerivative(model->derivativeNames[index], results.status);
    }
}

} // namespace OpenMMPolar
