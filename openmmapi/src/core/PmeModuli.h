#ifndef OPENMMPOLAR_PMEMODULI_H_
#define OPENMMPOLAR_PMEMODULI_H_

#include <vector>

namespace OpenMMPolar {

/**
 * The B-spline moduli b(n) that divide the influence function, for an axis of this many grid points. They are
 * AmoebaMultipoleForce's, except that b(n) = b(size - n) holds on odd grids too.
 */
std::vector<double> computePmeModuli(int size);

/** The least size of an axis from this one on that has no prime factor above 7, which suits an FFT. */
int smoothSize(int least);

} // namespace OpenMMPolar

#endif
