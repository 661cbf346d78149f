#include "solver/DipoleHistory.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

bool DipoleHistory::guess(Instant now, Sets& dipoles) const {
    const PredictorSchedule::Plan plan = sites.controls.isProbe ? PredictorSchedule::Plan() : schedule.plan(now);
    sites.team.forEach("predict", sites.size(), [&](int particle) {
        const int sorted = sites.order.sortedIndexOf(particle);
        for (size_t set = 0; set < dipoles.size(); set++) {
            Vector field{};
            for (int slot = 0; slot < PredictorSchedule::NumSlots; slot++) {
                if (plan.weights[slot] != 0.0) {
                    const Quad& past = slots[slot].fields[dipoles.size() * particle + set];
                    field += Vector{past.x, past.y, past.z} * plan.weights[slot];
                }
            }
            dipoles[set][sorted] = field * sites.polarizabilities[sorted];
        }
    });
    return plan.hasGuess;
}

void DipoleHistory::record(Instant now, const Sets& dipoles, double guessError) {
    const PredictorSchedule::Plan plan = schedule.plan(now);
    const Structure& structure = *sites.structure;
    Slot& store = slots[plan.storeSlot];
    store.fields.resize(dipoles.size() * sites.size());
    store.positions.resize(sites.size());
    const int numMoved = sites.team.sum<int>("remember", sites.size(), [&](int& count, int particle) {
        const int sorted = sites.order.sortedIndexOf(particle);
        const double alpha = sites.polarizabilities[sorted];
        for (size_t set = 0; set < dipoles.size(); set++)
            store.fields[dipoles.size() * particle + set] =
                toQuad(dipoles[set][sorted] * (alpha > 1e-30 ? 1 / alpha : 0));
        const Vec3& position = store.positions[particle] = structure.positions[particle];
        if (plan.newestSlot >= 0) {
            const Vector shift = displacement(structure, slots[plan.newestSlot].positions[particle], position);
            count += dot(shift, shift) > PredictorSchedule::MovedDistance * PredictorSchedule::MovedDistance ? 1 : 0;
        }
    });
    schedule.record(now, structure.box, {plan.newestSlot < 0 || numMoved > 0, guessError});
}

size_t DipoleHistory::bytes() const {
    size_t total = 0;
    for (const Slot& slot : slots)
        total += totalBytes(slot.fields, slot.positions);
    return total;
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
