#ifndef OPENMMPOLAR_COMMON_MULTIPOLEPIPELINE_H_
#define OPENMMPOLAR_COMMON_MULTIPOLEPIPELINE_H_

#include "mesh/Mesh.h"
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
    void growLists(const Status& status) { realSpace.grow(status); }

    /** What comes before an attempt's passes. See ReciprocalSpace::update() for the headroom. */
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
    void inBothSpaces(const std::function<void()>& real, const std::function<void()>& reciprocal);

    SpatialOrder& order;
    MultipoleVariant variant;
    const MultipoleModel* model = nullptr;
    std::optional<MultipoleControls> controls;
    RealSpace realSpace;
    std::unique_ptr<ReciprocalSpace> reciprocalSpace;
    std::unique_ptr<DipoleSolver> solver;
    SideQueue meshQueue, statusQueue;
    GraphCache graphs;
};

} // namespace OpenMMPolar

#endif
