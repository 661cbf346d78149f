#ifndef OPENMMPOLAR_COMMON_VALENCEENGINE_H_
#define OPENMMPOLAR_COMMON_VALENCEENGINE_H_

#include "neighbors/SpatialOrder.h"
#include "openmmapi/src/forces/ForceLimit.h"
#include "openmmapi/src/valence/CalcValenceForceKernel.h"
#include "openmmapi/src/valence/PackedTerms.h"

namespace OpenMMPolar {

/** Evaluates the valence terms (valence.cc): one launch for the forces, and one for the energies and the virial. */
class ValenceEngine {
public:
    struct Sums {
        CalcValenceForceKernel::TermEnergies energies;
        Matrix3 virial;
    };

    ValenceEngine(Device& device, const ValenceModel& model);
    void upload(const PackedTerms& packed);
    /** Comes before the launches, whenever the box may have changed. Not for replay. */
    void updateBox();
    void enqueueForces();
    void enqueueSums();
    Sums readSums();

    /** Waits for the device, and throws if a force or an energy has overflowed since the last check, and may not. */
    void check(ForceLimit& limit);
    /** The same for steps of dynamics, without the wait. It finds an overflow at most 2 CheckInterval calls late. */
    void checkLater(ForceLimit& limit);

private:
    static constexpr int CheckInterval = 8;

    KernelArgs termArgs();
    void launchSums(bool checksForces);
    void report(ForceLimit& limit);

    Device& device;
    const bool periodic;
    int numTerms = 0, sinceCheck = 0;
    bool isReading = false;
    PeriodicBox uploadedBox{};
    ResultPrograms programs;
    DeviceArray terms, parameters, boxVectors, troubles, blockSums;
    std::unique_ptr<Backend::Readback> troubleReadback, sumReadback;
};

} // namespace OpenMMPolar

#endif
