#include "mesh/LineFft.h"
#include <ducc0/fft/fft1d_impl.h>

namespace OpenMMPolar::Cpu::POLAR_ISA {

namespace {

using Packed = ducc0::simd_select<float, Lanes>::type;
static_assert(sizeof(Packed) == Lanes * sizeof(float));

} // namespace

struct LineFft::Plans {
    explicit Plans(size_t length) : complex(length), real(length) {}

    ducc0::pocketfft_c<float> complex;
    ducc0::pocketfft_r<float> real;
};

LineFft::LineFft(int length) : plans(std::make_unique<Plans>(length)) {}

LineFft::~LineFft() = default;

size_t LineFft::workspaceSize() const {
    return std::max(plans->complex.bufsize(), plans->real.bufsize());
}

void* LineFft::transformComplex(void* line, void* workspace, Direction direction) const {
    using Value = ducc0::Cmplx<Packed>;
    return plans->complex.exec(static_cast<Value*>(line), static_cast<Value*>(workspace), 1, direction == Forward);
}

void* LineFft::transformReal(void* line, void* workspace, Direction direction) const {
    return plans->real.exec(static_cast<Packed*>(line), static_cast<Packed*>(workspace), 1, direction == Forward);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
