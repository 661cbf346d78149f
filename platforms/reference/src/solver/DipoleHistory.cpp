#include "solver/DipoleHistory.h"

namespace OpenMMPolar::Reference {

namespace {

bool hasMoved(const Structure& structure, const Vectors& earlier) {
    for (size_t i = 0; i < earlier.size(); i++)
        if (length(minimumImage(structure, structure.positions[i] - earlier[i])) > PredictorSchedule::MovedDistance)
            return true;
    return false;
}

} // namespace

std::optional<Sets> DipoleHistory::guess(Instant now, const std::vector<double>& factors) const {
    const PredictorSchedule::Plan plan = schedule.plan(now);
    if (!plan.hasGuess)
        return std::nullopt;
    Sets dipoles = zeroSets(slots[plan.newestSlot].positions.size());
    for (int slot = 0; slot < PredictorSchedule::NumSlots; slot++)
        if (plan.weights[slot] != 0.0)
            addScaled(dipoles, plan.weights[slot], slots[slot].dipoles);
    for (Vectors& set : dipoles)
        for (size_t i = 0; i < set.size(); i++)
            set[i] *= factors[i];
    return dipoles;
}

void DipoleHistory::record(Instant now, const Structure& structure, const Solution& solution,
                           const std::vector<double>& factors) {
    const PredictorSchedule::Plan plan = schedule.plan(now);
    const bool moved = plan.newestSlot < 0 || hasMoved(structure, slots[plan.newestSlot].positions);
    slots[plan.storeSlot] = {solution.induced.dipoles, structure.positions};
    for (Vectors& set : slots[plan.storeSlot].dipoles)
        for (size_t i = 0; i < set.size(); i++)
            set[i] = std::isnormal(factors[i]) ? set[i] / factors[i] : Vec3();
    schedule.record(now, structure.box, {moved, solution.guessError});
}

} // namespace OpenMMPolar::Reference
