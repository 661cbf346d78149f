#ifndef OPENMMPOLAR_COMMON_RESULTS_H_
#define OPENMMPOLAR_COMMON_RESULTS_H_

#include "evaluation/SharedStages.h"
#include "evaluation/Totals.h"
#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/forces/ForceLimit.h"
#include "primitives/status.h"

namespace OpenMMPolar {

/** What leaves the device after an evaluation of any force: its status and its forces. */
class Results {
public:
    /** Each site leaves sharesPerSite forces, for itself and for the particles that it depends on. */
    Results(SharedStages& stages, SpatialOrder& order, Totals& totals, const char* forceName, int sharesPerSite);

    /** Takes the particle that receives each share, or -1. */
    void setReceivers(const std::vector<int>& receivers);
    /** Drops what an evaluation that ended in an exception has left to report. A query has no limit of its own. */
    void beginEvaluation(ForceLimit* newLimit = nullptr);
    /**
     * The last arguments of the kernel that begins an evaluation. In a flight, `read` gets the status at its end, and
     * waitForStatus() must not be called.
     */
    KernelArgs enroll(const Flight::Reader& read);

    void enqueueForces();

    void enqueueStatus() { readback->start(status.get()); }
    /** The one wait of an ordinary evaluation. If forces may overflow, it waits for them too, and reads again. */
    Status waitForStatus();

    /** The positions and the box, for an error message. */
    Structure structure();
    /** Each throws the error, if the status reports one of its kind. */
    void checkPositions(const Status& reported);
    void checkSeparations(const Status& reported);
    /** Ends the evaluation: throws if a force has overflowed and may not, and otherwise lets queries use the totals. */
    void endEvaluation(const Status& reported);

private:
    Status readStatus() { return *static_cast<const Status*>(readback->wait()); }

    Device& device;
    Flight& flight;
    SpatialOrder& order;
    Totals& totals;
    const char* forceName;
    ForceLimit* limit = nullptr;
    bool isUnfinished = false;
    long long numEvaluations = 0;
    Program program;
    std::unique_ptr<Backend::Readback> readback;
    DeviceArray shareStarts, shareIndices;

public:
    DeviceArray status, coincidentWith, shares;
};

} // namespace OpenMMPolar

#endif
