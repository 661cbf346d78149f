#include "solver/Diis.h"
#include <cmath>
#include <utility>

namespace OpenMMPolar::Reference {

void DiisSubspace::mix(Vectors step, Vectors effect, Vectors& dipoles, Vectors& residual) {
    const double before = dot(effect, effect);
    for (const Entry& entry : entries) {
        const double overlap = dot(effect, entry.effect);
        addScaled(step, -overlap, entry.step);
        addScaled(effect, -overlap, entry.effect);
    }
    const double after = dot(effect, effect);
    if (!(after > MinNovelty * before)) {
        entries.clear();
        return;
    }
    scale(step, 1.0 / std::sqrt(after));
    scale(effect, 1.0 / std::sqrt(after));
    const double weight = dot(residual, effect);
    addScaled(dipoles, weight, step);
    addScaled(residual, -weight, effect);
    if (entries.size() == MaxEntries)
        entries.pop_front();
    entries.push_back({std::move(step), std::move(effect)});
}

} // namespace OpenMMPolar::Reference
