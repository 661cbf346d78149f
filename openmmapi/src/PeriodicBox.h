#ifndef OPENMMPOLAR_PERIODICBOX_H_
#define OPENMMPOLAR_PERIODICBOX_H_

#include "openmm/System.h"
#include "openmm/internal/ContextImpl.h"
#include "openmmpolar/internal/Failures.h"
#include <array>

namespace OpenMMPolar {

/** The vectors a, b and c in OpenMM's reduced form, in nm. */
using PeriodicBox = std::array<OpenMM::Vec3, 3>;

PeriodicBox getDefaultBox(const OpenMM::System& system);
PeriodicBox getCurrentBox(OpenMM::ContextImpl& context);

/** Throws unless the box is finite and at least twice as wide as the cutoff. */
void requireBoxFitsCutoff(const char* forceName, const PeriodicBox& box, double cutoff);

/** The vector from one particle to another, or to its nearest image in a periodic structure. */
OpenMM::Vec3 getDisplacement(const Structure& structure, int from, int to);

} // namespace OpenMMPolar

#endif
