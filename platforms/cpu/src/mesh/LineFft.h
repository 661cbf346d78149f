#ifndef OPENMMPOLAR_CPU_LINEFFT_H_
#define OPENMMPOLAR_CPU_LINEFFT_H_

#include "runtime/Lanes.h"
#include <memory>

namespace OpenMMPolar::Cpu::POLAR_ISA {

/**
 * Unnormalized Fourier transforms of one length, with a separate line in each lane. Threads may share one.
 *
 * A real value is an aligned batch of Lanes floats, and a complex one is two of those.
 */
class LineFft {
public:
    enum Direction { Backward, Forward };

    explicit LineFft(int length);
    ~LineFft();
    LineFft(const LineFft&) = delete;
    LineFft& operator=(const LineFft&) = delete;

    /** The complex values that either transform needs as its workspace. */
    size_t workspaceSize() const;

    // Each uses up its line, and returns its result, which is in the line or in the workspace.

    void* transformComplex(void* line, void* workspace, Direction direction) const;
    /** The transform of a real line is kept as re_0, re_1, im_1, re_2, im_2 and so on, up to the length. */
    void* transformReal(void* line, void* workspace, Direction direction) const;

private:
    struct Plans;
    std::unique_ptr<const Plans> plans;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
