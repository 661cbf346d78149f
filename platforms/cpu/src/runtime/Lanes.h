#ifndef OPENMMPOLAR_CPU_LANES_H_
#define OPENMMPOLAR_CPU_LANES_H_

namespace OpenMMPolar::Cpu::POLAR_ISA {

/// The floats in a SIMD register.
#ifdef POLAR_AVX2
constexpr int Lanes = 8;
constexpr const char* InstructionSetName = "avx2";
#else
constexpr int Lanes = 4;
constexpr const char* InstructionSetName = "baseline";
#endif

/** The batches that hold this many values. */
constexpr int batchesFor(int count) {
    return (count + Lanes - 1) / Lanes;
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
