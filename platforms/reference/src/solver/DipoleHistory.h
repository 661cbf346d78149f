#ifndef OPENMMPOLAR_REFERENCE_DIPOLEHISTORY_H_
#define OPENMMPOLAR_REFERENCE_DIPOLEHISTORY_H_

#include "openmmapi/src/electrostatics/PredictorSchedule.h"
#include "solver/DipoleSolver.h"

namespace OpenMMPolar::Reference {

/**
 * Keeps the past solutions that a PredictorSchedule turns into the solver's first guess. They are kept per unit of each
 * site's polarizability factor, so that a guess follows a change of the factors, and is zero where one is zero.
 */
class DipoleHistory {
public:
    /** The guess for a solve at this instant, if the history offers one. */
    std::optional<Sets> guess(Instant now, const std::vector<double>& factors) const;
    /** Takes in a solve that started from guess(now). */
    void record(Instant now, const Structure& structure, const Solution& solution, const std::vector<double>& factors);
    void clear() { schedule.clear(); }

private:
    struct Slot {
        Sets dipoles;
        Vectors positions;
    };
    PredictorSchedule schedule;
    std::array<Slot, PredictorSchedule::NumSlots> slots;
};

} // namespace OpenMMPolar::Reference

#endif
