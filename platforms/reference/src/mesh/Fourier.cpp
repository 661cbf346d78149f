#include "mesh/Fourier.h"
#include "openmmapi/src/core/Constants.h"

namespace OpenMMPolar::Reference {

namespace {

/**
 * Transforms the slowest axis by the defining sum, and makes it the fastest one. Frequencies k and n - k share their
 * cosine and sine sums, so they are computed together.
 */
void transformSlowestAxis(const ComplexGrid& input, ComplexGrid& output, size_t size, int sign) {
    ComplexGrid roots(size), line(size);
    for (size_t k = 0; k < size; k++)
        roots[k] = std::polar(1.0, sign * 2.0 * Pi * static_cast<double>(k) / static_cast<double>(size));
    const size_t numLines = input.size() / size;
    for (size_t index = 0; index < numLines; index++) {
        for (size_t j = 0; j < size; j++)
            line[j] = input[j * numLines + index];
        for (size_t k = 0; 2 * k <= size; k++) {
            std::complex<double> cosines, sines;
            for (size_t j = 0, root = 0; j < size; j++, root = root + k < size ? root + k : root + k - size) {
                cosines += line[j] * roots[root].real();
                sines += line[j] * roots[root].imag();
            }
            const std::complex<double> odd(-sines.imag(), sines.real());
            output[index * size + k] = cosines + odd;
            output[index * size + (size - k) % size] = cosines - odd;
        }
    }
}

} // namespace

void fourierTransform(ComplexGrid& grid, const std::array<int, 3>& sizes, int sign) {
    ComplexGrid scratch(grid.size());
    for (const int size : sizes) {
        transformSlowestAxis(grid, scratch, size, sign);
        grid.swap(scratch);
    }
}

} // namespace OpenMMPolar::Reference
