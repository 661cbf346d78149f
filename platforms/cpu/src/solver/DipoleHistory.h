#ifndef OPENMMPOLAR_CPU_DIPOLEHISTORY_H_
#define OPENMMPOLAR_CPU_DIPOLEHISTORY_H_

#include "openmmapi/src/electrostatics/PredictorSchedule.h"
#include "solver/PolarizableSites.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/**
 * The past dipoles and positions, in System order. A dipole is kept over its polarizability, so that the guess follows
 * when a parameter changes that. PredictorSchedule decides how they are used.
 */
class DipoleHistory {
public:
    explicit DipoleHistory(const PolarizableSites& sites) : sites(sites) {}

    /** Overwrites the dipoles with the guess for this instant, or with zeros. Returns whether there is a guess. */
    bool guess(Instant now, Sets& dipoles) const;
    void record(Instant now, const Sets& dipoles, double guessError);
    size_t bytes() const;

private:
    struct Slot {
        std::vector<Quad> fields; ///< mu/alpha; the sets of a particle are adjacent
        std::vector<Vec3> positions;
    };

    const PolarizableSites& sites;
    PredictorSchedule schedule;
    std::array<Slot, PredictorSchedule::NumSlots> slots;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
