#ifndef OPENMMPOLAR_REFERENCE_VDWPHYSICS_H_
#define OPENMMPOLAR_REFERENCE_VDWPHYSICS_H_

// The van der Waals energy of one pair.

#include "openmmapi/src/vdw/VdwModel.h"

namespace OpenMMPolar::Reference {

/** A function's value and its derivative. */
struct Curve {
    double value, slope;
};

/** What lambda does to a pair. Both are functions of lambda. The defaults are for a pair that it leaves alone. */
struct Softening {
    Curve strength = {1.0, 0.0}; ///< multiplies epsilon
    Curve eta = {0.0, 0.0};      ///< the softcore term
};

/** lambda^n and alpha (1 - lambda)^2. Their slopes are zero unless the derivative is wanted. */
Softening softeningAt(const VdwModel& model, double lambda);

/** A pair's energy in kJ/mol, as a function of the distance between the sites, and its derivative by lambda. */
struct PairEnergy {
    Curve curve;
    double byLambda;
};

PairEnergy pairEnergy(const VdwModel& model, const VdwPairParameters& pair, const Softening& softening,
                      double distance);

} // namespace OpenMMPolar::Reference

#endif
