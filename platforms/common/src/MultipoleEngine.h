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
    static std::vector<std::string> derivativesOf(const Model& model) { return model.derivativeNames; }
    static Defines variantOf(const Model& model);

    MultipoleEngine(SharedStages& stages, const Model& model, const Defines& defines);
    MultipoleEngine(SharedStages& stages, const Model& model, const MultipoleVariant& variant, const Defines& defines);
    /** The model must be of the same variant, and live until the next one comes. Controls must follow. */
    void upload(const Model& newModel);
    void setControls(const MultipoleControls& newControls);

    /** Enqueues one of OpenMM's evaluations. */
    void start(Wanted newWanted);
    /** Hands its results to OpenMM. Returns the energy in kJ/mol, if it was wanted. */
    double finish(SolverStatistics& statistics);

    // For MultipoleQueries. None of these gives anything to OpenMM or to the predictor.

    /** With nothing wanted, this only solves; or, with given dipoles, computes their field. */
    double evaluate(Wanted newWanted, SolverStatistics& statistics);
    /** Computes more results of the last solve, which must still hold. */
    double addResults(Wanted newWanted);
    /** The next evaluation of forces then computes the virial on the way. */
    void expectVirialQuery() { expectsVirialQuery = true; }
    bool hasVirial() const { return wanted.virial; }
    /** Whether the last evaluation went on from the dipoles to the potentials at the sites. */
    bool hasResults() const { return wanted.index() != 0 || !isQuery; }
    Summation derivativeSummation(int index);
    /** An engine for the same sites that does not solve, but takes the dipoles that it is given. */
    MultipoleEngine& companion();
    const MultipoleControls& currentControls() const { return *controls; }
    std::vector<double> extrapolationWeights() const { return variant.seriesWeights(*model); }
    /** The energy of the permanent moments in the external field, from the dipole sums. */
    double externalEnergy(const Sums& sums) const;

private:
    /** How far a solve has come. A cycle is pass 0 and the passes that follow it, up to MaxDirections. */
    struct Progress {
        int earlierIterations = 0; ///< up to and including this cycle's pass 0
        int lastEnqueued = 0;
        bool isFirstCycle = true;
    };

    void begin(Wanted newWanted, bool forQuery);
    void startAttempt();
    /** Waits until the dipoles are solved, doing what the status calls for on the way. */
    Status complete(SolverStatistics& statistics);
    double readEnergy();
    void enqueuePasses(int first, int last, bool withSetup);
    void enqueuePass(int pass, bool withSetup);
    void enqueueResults();
    bool hasOrdinaryControls() const;
    bool iterates() const { return variant.mutual && solver; }
    void inBothSpaces(const std::function<void()>& real, const std::function<void()>& reciprocal);
    Status waitForStatus();
    /** Returns whether the attempt had to be started again. */
    bool retryIfOutOfRoom(const Status& status);
    void continueSolve(const Status& status, SolverStatistics& statistics);
    void count(const Status& status, int iterations, SolverStatistics& statistics) const;
    std::vector<double> lengths(DeviceArray& vectors);
    void checkStability(const Status& status);
    bool usesPredictor() const { return iterates() && model->usePredictor && !controls->isProbe; }
    std::array<int, 3>& recentPassesOfThisKind();

    SharedStages& stages;
    Device& device;
    SpatialOrder& order;
    const Model* model = nullptr;
    std::optional<MultipoleControls> controls;
    MultipoleVariant variant;
    Results results;

public:
    Totals totals;
    MultipoleSites sites;

private:
    RealSpace realSpace;
    std::unique_ptr<ReciprocalSpace> reciprocalSpace;
    std::unique_ptr<DipoleSolver> solver;
    SideQueue meshQueue, statusQueue;
    Replays replays;
    std::unique_ptr<MultipoleEngine> givenDipoleEngine;
    bool expectsVirialQuery = false;
    PredictorSchedule schedule;
    /// The passes of the last three solves, without and with a guess, and without and with forces.
    std::array<std::array<int, 3>, 4> recentPasses{};

    // The evaluation in progress.
    Wanted wanted;
    bool isQuery = false;
    PredictorSchedule::Plan plan;
    Progress progress;
    double headroom = 1.0;
    PredictorSchedule::Outcome outcome{};
};

} // namespace OpenMMPolar

#endif
