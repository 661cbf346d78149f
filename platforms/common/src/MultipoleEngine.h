#ifndef OPENMMPOLAR_MULTIPOLEENGINE_H_
#define OPENMMPOLAR_MULTIPOLEENGINE_H_

#include "DipoleSolver.h"
#include "ReciprocalSpace.h"
#include "SharedStages.h"

namespace OpenMMPolar {

/**
 * Evaluates one variant of the multipole force: the order of the stages, and what to do about the outcome.
 *
 * The host does not know how many passes a solve will take. It enqueues as many as recent solves took, then the
 * forces, and reads the status while those run. Surplus passes do nothing; if there were too few, the forces did
 * nothing, and it goes on from there.
 */
class MultipoleEngine {
public:
    using Model = MultipoleModel;
    static bool isPeriodic(const Model& model) { return model.usePme; }
    static Defines variantOf(const Model& model);

    MultipoleEngine(SharedStages& stages, const Model& model, const Defines& defines);
    /** The model must be of the same variant, and live until the next one comes. */
    void upload(const Model& newModel);
    /** With nothing wanted, this only solves. */
    void start(Wanted newWanted);
    /** Returns the energy in kJ/mol, if it was wanted. */
    double finish(SolverStatistics& statistics);

    MultipoleSites& solvedSites() { return sites; }

private:
    /** How far a solve has come. A cycle is pass 0 and the passes that follow it, up to MaxDirections. */
    struct Progress {
        int earlierIterations = 0; ///< up to and including this cycle's pass 0
        int lastEnqueued = 0;
        bool isFirstCycle = true;
    };

    void startAttempt();
    void enqueuePasses(int first, int last, bool withSetup);
    void enqueuePass(int pass, bool withSetup);
    void enqueueResults();
    void inBothSpaces(const std::function<void()>& real, const std::function<void()>& reciprocal);
    Status waitForStatus();
    /** Returns whether the attempt had to be started again. */
    bool retryIfOutOfRoom(const Status& status);
    void continueSolve(const Status& status, SolverStatistics& statistics);
    void count(const Status& status, int iterations, SolverStatistics& statistics) const;
    std::vector<double> lengths(DeviceArray& vectors);
    void checkStability(const Status& status);
    bool usesPredictor() const { return variant.mutual && model->usePredictor; }
    std::array<int, 3>& recentPassesOfThisKind();

    Device& device;
    SpatialOrder& order;
    const Model* model = nullptr;
    MultipoleVariant variant;
    Results results;
    MultipoleSites sites;
    RealSpace realSpace;
    std::unique_ptr<ReciprocalSpace> reciprocalSpace;
    std::unique_ptr<DipoleSolver> solver;
    SideQueue meshQueue, statusQueue;
    Replays replays;
    PredictorSchedule schedule;
    /// The passes of the last three solves, without and with a guess, and without and with forces.
    std::array<std::array<int, 3>, 4> recentPasses{};

    // The evaluation in progress.
    Wanted wanted;
    PredictorSchedule::Plan plan;
    Progress progress;
    double headroom = 1.0;
    PredictorSchedule::Outcome outcome{};
};

} // namespace OpenMMPolar

#endif
