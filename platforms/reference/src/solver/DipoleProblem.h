#ifndef OPENMMPOLAR_REFERENCE_DIPOLEPROBLEM_H_
#define OPENMMPOLAR_REFERENCE_DIPOLEPROBLEM_H_

#include "neighbors/Structure.h"
#include "openmmapi/src/electrostatics/model/MultipoleModel.h"

namespace OpenMMPolar::Reference {

/** What a solver sees of the equation mu = alpha (E + T mu). */
class DipoleProblem {
public:
    DipoleProblem() = default;
    DipoleProblem(const DipoleProblem&) = delete;
    DipoleProblem& operator=(const DipoleProblem&) = delete;
    virtual ~DipoleProblem() = default;

    virtual const MultipoleModel& getModel() const = 0;
    virtual const Structure& getStructure() const = 0;
    /** alpha E, the dipoles that the fixed fields induce. */
    virtual Sets directDipoles() const = 0;
    /** alpha T dipoles, the dipoles that these induce. */
    virtual Sets mutualResponse(const Sets& dipoles) const = 0;
    /** N dipoles: the same for the nearest pairs alone, with no Ewald splitting. */
    virtual Sets nearResponse(const Sets& dipoles) const = 0;
};

} // namespace OpenMMPolar::Reference

#endif
