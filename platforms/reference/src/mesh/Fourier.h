#ifndef OPENMMPOLAR_REFERENCE_FOURIER_H_
#define OPENMMPOLAR_REFERENCE_FOURIER_H_

#include <array>
#include <complex>
#include <vector>

namespace OpenMMPolar::Reference {

/** Values on a three-dimensional grid, with z the fastest index. */
using ComplexGrid = std::vector<std::complex<double>>;

/** The unnormalized discrete Fourier transform with the factor exp(sign 2 pi i jk/n), in place, for any sizes. */
void fourierTransform(ComplexGrid& grid, const std::array<int, 3>& sizes, int sign);

} // namespace OpenMMPolar::Reference

#endif
