#ifndef OPENMMPOLAR_FOURIERPLAN_H_
#define OPENMMPOLAR_FOURIERPLAN_H_

#include <array>
#include <optional>
#include <vector>

namespace OpenMMPolar {

/** The tables with which fourier.cc transforms a mesh. Each has the x, y and z axes in turn. */
struct FourierPlan {
    /** Empty unless every size is a product of at most three numbers up to 8. */
    static std::optional<FourierPlan> of(const std::array<int, 3>& sizes);

    std::array<int, 3> radices{};
    std::vector<double> twiddles;
    std::vector<int> waves; ///< the index of the frequency that the forward transform leaves at each place
};

} // namespace OpenMMPolar

#endif
