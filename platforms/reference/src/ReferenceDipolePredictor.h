#ifndef OPENMMPOLAR_REFERENCEDIPOLEPREDICTOR_H_
#define OPENMMPOLAR_REFERENCEDIPOLEPREDICTOR_H_

#include "ReferenceDipoleSolver.h"
#include "openmmpolar/internal/PredictorSchedule.h"

namespace OpenMMPolar::Reference {

/** Keeps the past solutions that a PredictorSchedule turns into the solver's first guess. */
class DipolePredictor {
public:
    /** The guess for a solve at this time (ps), if the history offers one. */
    std::optional<Sets> guess(double time) const;
    /** Takes in a solve that started from guess(time). */
    void record(double time, const Structure& structure, const Solution& solution);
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
