#ifndef OPENMMPOLAR_COMMON_LONGRANGETERM_H_
#define OPENMMPOLAR_COMMON_LONGRANGETERM_H_

#include "openmmapi/src/electrostatics/model/MultipoleControls.h"
#include "runtime/KernelVariant.h"

namespace OpenMMPolar {

/**
 * What the sites feel beside the sums over pairs. A term writes the sites' arrays that are named longRange, which the
 * later stages add to those of the pair loops. Its launches run beside those loops.
 */
class LongRangeTerm {
public:
    LongRangeTerm() = default;
    LongRangeTerm(const LongRangeTerm&) = delete;
    LongRangeTerm& operator=(const LongRangeTerm&) = delete;
    virtual ~LongRangeTerm() = default;

    /** The model must be of the same variant. */
    virtual void upload(const MultipoleModel& model) = 0;
    /** Follows the box and the controls; not for replay. The headroom rises after the status reports an overflow. */
    virtual void prepare(const MultipoleControls& controls, double headroom) = 0;
    /** Enqueues what all passes of an evaluation share. */
    virtual void enqueueSetup() = 0;
    /** See hasAllSources() for whose field a pass gives. */
    virtual void enqueueField(int pass) = 0;
    /** With withField, this also gives the field of ResultsPass. */
    virtual void enqueueForces(Outputs wanted, bool withField) = 0;
};

} // namespace OpenMMPolar

#endif
