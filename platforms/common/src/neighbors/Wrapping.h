#ifndef OPENMMPOLAR_COMMON_WRAPPING_H_
#define OPENMMPOLAR_COMMON_WRAPPING_H_

#include "openmm/common/ComputeContext.h"

namespace OpenMMPolar {

/**
 * OpenMM wraps molecules into the box and keeps them in spatial order only while a force uses its shared neighbour
 * list. Without that, diffusion would wear away the precision of the bonded forces, and AmoebaVdwForce would be slow.
 * So register an empty interaction, in a group that no force is in, unless another force brings its own.
 */
void requestWrapping(OpenMM::ComputeContext& context);

} // namespace OpenMMPolar

#endif
