#ifndef OPENMMPOLAR_PERIODICBOX_H_
#define OPENMMPOLAR_PERIODICBOX_H_

#include "openmm/System.h"
#include "openmm/internal/ContextImpl.h"
#include "openmmapi/src/core/Failures.h"
#include "openmmapi/src/core/Geometry.h"

namespace OpenMMPolar {

PeriodicBox getDefaultBox(const OpenMM::System& system);
PeriodicBox getCurrentBox(OpenMM::ContextImpl& context);

/** Tells whether no component is NaN or beyond MaxCoordinate. */
bool isUsablePoint(const OpenMM::Vec3& point);

/** Throws unless the box is finite and at least twice as wide as the cutoff. */
void requireBoxFitsCutoff(const char* forceName, const PeriodicBox& box, double cutoff);

/** The vector from one particle to another, or to its nearest image in a periodic structure. */
OpenMM::Vec3 getDisplacement(const Structure& structure, int from, int to);

} // namespace OpenMMPolar

#endif
