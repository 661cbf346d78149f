#ifndef OPENMMPOLAR_COMMON_MULTIPOLEPIPELINE_H_
#define OPENMMPOLAR_COMMON_MULTIPOLEPIPELINE_H_

#include "electrostatics/terms/LongRangeTerm.h"
#include "electrostatics/terms/RealSpace.h"
#include "solver/DipoleSolver.h"

namespace OpenMMPolar {

/** What one evaluation is for. */
struct Request {
    Outputs wanted;
    /// A query gives nothing to OpenMM or to the predictor.
    bool isQuery = false;

    /** Whether it goes on from the dipoles to the potentials at the sites. */
    bool hasResults() const { return wanted.index() != 0 || !isQuery; }
};

/** The stages of one variant of the multipole force, and the order of their launches. It never reads the status. */
class MultipolePipeline {
public:
    MultipolePipeline(Device& device, SpatialOrder& order, const MultipoleModel& model, const MultipoleVariant& variant,
                      const Defines& defines);
    /** The model must be of the same variant, and live until the next one comes. Controls must follow. */
    void upload(const MultipoleModel& newModel);
    void setControls(const MultipoleControls& newControls);
    const MultipoleControls& currentControls() const { return *controls; }
    /** Makes room for the rows of pairs that did not fit. */
    void growLists(const Status& status) { lists.grow(status); }

    /** What comes before an attempt's passes. See LongRangeTerm::prepare() for the headroom. */
    void enqueueBeginning(const PredictorSchedule::Plan& plan, double headroom);
    /** Passes of the solver, then the results, and the status. The setup, from frames to lists, precedes pass 0. */
    void enqueuePasses(const Request& request, int first, int last, bool withSetup);
    /** What the request wants of the dipoles. It does nothing unless they are solved. */
    void enqueueResults(const Request& request);

    Totals totals;
    Results results;
    MultipoleSites sites;

private:
    void enqueuePass(const Request& request, int pass, bool withSetup);
    void sideBySide(const std::function<void()>& ofPairs, const std::function<void()>& ofLongRange);

    SpatialOrder& order;
    MultipoleVariant variant;
    const MultipoleModel* model = nullptr;
    double effectiveCharge = 0.0;
    std::optional<MultipoleControls> controls;
    PairLists lists;
    RealSpace realSpace;
    std::unique_ptr<LongRangeTerm> longRange; ///< null if there is none
    std::unique_ptr<DipoleSolver> solver;     ///< null if there are no dipoles to find
    SideQueue longRangeQueue, statusQueue;
    GraphCache graphs;
};

} // namespace OpenMMPolar

#endif
