#ifndef OPENMMPOLAR_REFERENCE_LOCALFRAMES_H_
#define OPENMMPOLAR_REFERENCE_LOCALFRAMES_H_

#include "neighbors/Structure.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"

namespace OpenMMPolar::Reference {

/** Each site's permanent moments in the lab frame. Throws if a frame is degenerate. */
std::vector<Multipole> rotateMoments(const MultipoleModel& model, const Structure& structure);

/** Adds to the gradients what moving an atom does to the energy by turning the frames that it defines. */
void addFrameGradients(const MultipoleModel& model, const Structure& structure, std::vector<SiteTerms>& terms);

} // namespace OpenMMPolar::Reference

#endif
