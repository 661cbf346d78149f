#ifndef OPENMMPOLAR_PMEMODULI_H_
#define OPENMMPOLAR_PMEMODULI_H_

#include <vector>

namespace OpenMMPolar {

/**
 * The B-spline moduli b(n) that divide the influence function, for an axis of this many grid points. They are
 * AmoebaMultipoleForce's, except that b(n) = b(size - n) holds on odd grids too.
 */
std::vector<double> computePmeModuli(int size);

} // namespace OpenMMPolar

#endif
