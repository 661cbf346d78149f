#ifndef OPENMMPOLAR_COMMON_PRECONDITIONER_H_
#define OPENMMPOLAR_COMMON_PRECONDITIONER_H_

#include "neighbors/PairLists.h"
#include "solver/InducedDipoles.h"

namespace OpenMMPolar {

/** Turns the residuals into the solver's next direction, through the couplings that the lists hold (preconditioner.cc).
 */
class Preconditioner {
public:
    Preconditioner(Device& device, PairLists& lists, InducedDipoles& induced, DeviceArray& status,
                   const Defines& defines);
    /** Takes the residuals in bfloat16 too, and leaves the direction in `sources`. */
    void enqueue(DeviceArray& packedResiduals, int pass);

private:
    /** results = residuals + weight N sources */
    void enqueueNearField(DeviceArray& sources, double weight, DeviceArray& results, int pass);

    Device& device;
    PairLists& lists;
    InducedDipoles& induced;
    DeviceArray& status;
    Program program;
    DeviceArray halfway;
};

} // namespace OpenMMPolar

#endif
