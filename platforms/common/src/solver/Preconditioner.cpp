#include "solver/Preconditioner.h"
#include "openmmapi/src/core/Constants.h"

namespace OpenMMPolar {

Preconditioner::Preconditioner(Device& device, PairLists& lists, InducedDipoles& induced, DeviceArray& status,
                               const Defines& defines)
    : device(device), lists(lists), induced(induced), status(status),
      program(device, "solver/preconditioner.cc", defines),
      halfway(device, "halfway", Types::dipoleSource(true), induced.numVectors()) {}

void Preconditioner::enqueue(DeviceArray& packedResiduals, int pass) {
    enqueueNearField(packedResiduals, PreconditionerWeight, halfway, pass);
    enqueueNearField(halfway, 1.0, induced.sources, pass);
}

void Preconditioner::enqueueNearField(DeviceArray& sources, double weight, DeviceArray& results, int pass) {
    program.launchRange("applyNearField", {device.numAtoms(), device.layout().near, 0.5 * lists.getNearCapacity()},
                        device.numAtomsArg(), lists.rowArgs(), lists.couplings, induced.polarizabilities,
                        induced.residuals, named("sources", sources), named("weight", weight),
                        named("results", results), named("isDirection", &results == &induced.sources ? 1 : 0),
                        induced.dipoles, status, named("pass", pass));
}

} // namespace OpenMMPolar
