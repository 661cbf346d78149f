#ifndef OPENMMPOLAR_COMMON_MULTIPOLEENGINE_H_
#define OPENMMPOLAR_COMMON_MULTIPOLEENGINE_H_

#include "electrostatics/MultipolePipeline.h"
#include "electrostatics/SolveFailures.h"
#include "evaluation/SharedStages.h"
#include "solver/PassForecast.h"

namespace OpenMMPolar {

/**
 * Evaluates one variant of the multipole force: what to enqueue, and what to do about the outcome.
 *
 * The host does not know how many passes a solve will take. It enqueues as many as recent solves took, then the
 * forces, and reads the status while those run. Surplus passes do nothing; if there were too few, the forces did
 * nothing, and it goes on from there.
 */
class MultipoleEngine {
public:
    using Model = MultipoleModel;
    static std::vector<std::string> derivativesOf(const Model& model) { return model.derivativeNames; }
    static Defines variantOf(const Model& model);

    MultipoleEngine(SharedStages& stages, const Model& model, const Defines& defines);
    MultipoleEngine(SharedStages& stages, const Model& model, const MultipoleVariant& variant, const Defines& defines);
    /** The model must be of the same variant, and live until the next one comes. Controls must follow. */
    void upload(const Model& newModel);
    void setControls(const MultipoleControls& controls) { pipeline.setControls(controls); }
    void setInstant(Instant instant) { now = instant; }

    /** Enqueues one of OpenMM's evaluations. */
    void start(Outputs wanted, ForceLimit& limit);
    /** Hands its results to OpenMM. Returns the energy in kJ/mol, if it was wanted. */
    double finish(SolverStatistics& statistics);
    /** After that, throws if sites have collapsed onto each other. */
    void checkContacts();

    // For MultipoleQueries. None of these gives anything to OpenMM or to the predictor.

    /** With nothing wanted, this only solves; or, with given dipoles, computes their field. */
    double evaluate(Outputs wanted, SolverStatistics& statistics);
    /** Computes more results of the last solve, which must still hold. */
    double addResults(Outputs wanted);
    /** The next evaluation of forces then computes the virial on the way. */
    void expectVirialQuery() { expectsVirialQuery = true; }
    bool hasVirial() const { return request.wanted.virial; }
    /** Whether the last evaluation went on from the dipoles to the potentials at the sites. */
    bool hasResults() const { return request.hasResults(); }
    Summation derivativeSummation(int index);
    /** An engine for the same sites that does not solve, but takes the dipoles that it is given. */
    MultipoleEngine& companion();
    const MultipoleControls& currentControls() const { return pipeline.currentControls(); }

private:
    /** How far a solve has come. A cycle is pass 0 and the passes that follow it, up to MaxDirections. */
    struct Progress {
        int earlierIterations = 0; ///< up to and including this cycle's pass 0
        int lastEnqueued = 0;
        bool isFirstCycle = true;
    };

    void begin(const Request& newRequest, ForceLimit* limit = nullptr);
    void startAttempt();
    /** Waits until the dipoles are solved, doing what the status calls for on the way. */
    Status complete(SolverStatistics& statistics);
    double readEnergy();
    /** The energy of the permanent moments in the external field, from the dipole sums. */
    double externalEnergy(const Sums& sums) const;
    void enqueuePasses(int first, int last, bool withSetup);
    /** Returns whether the attempt had to be started again. */
    bool retryIfOutOfRoom(const Status& status);
    void continueSolve(const Status& status, SolverStatistics& statistics);
    void recordStatistics(const Status& status, int iterations, SolverStatistics& statistics) const;
    SolveFailures failures() { return {*model, variant.numSets, sites, results}; }
    bool usesPredictor() const { return variant.iterates() && model->usePredictor && !currentControls().isProbe; }

    SharedStages& stages;
    Device& device;
    SpatialOrder& order;
    const Model* model = nullptr;
    MultipoleVariant variant;
    MultipolePipeline pipeline;
    Results& results = pipeline.results;

public:
    Totals& totals = pipeline.totals;
    MultipoleSites& sites = pipeline.sites;

private:
    std::unique_ptr<MultipoleEngine> givenDipoleEngine;
    bool expectsVirialQuery = false;
    PredictorSchedule schedule;
    PassForecast forecast;

    // The evaluation in progress.
    Instant now;
    Request request;
    PredictorSchedule::Plan plan;
    Progress progress;
    double headroom = 1.0;
    int contact = Unset; ///< see Status
    PredictorSchedule::Outcome outcome{};
};

} // namespace OpenMMPolar

#endif
