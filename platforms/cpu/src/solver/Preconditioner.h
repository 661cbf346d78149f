#ifndef OPENMMPOLAR_CPU_PRECONDITIONER_H_
#define OPENMMPOLAR_CPU_PRECONDITIONER_H_

#include "neighbors/PairLists.h"
#include "solver/PolarizableSites.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/**
 * The solver's next direction is z = r + N r + w N^2 r, for residual r. N is alpha T, unscreened, for the prefix of
 * each near row, whose couplings the lists hold.
 */
class Preconditioner {
public:
    Preconditioner(const PolarizableSites& sites, PairLists& lists);

    void apply(const Sets& residuals, Sets& direction);
    size_t bytes() const { return totalBytes(packed[0], packed[1]); }

private:
    /** results = residuals + weight N sources. The results may be the sources. */
    template <int NumSets>
    void addResponse(const Sets& residuals, double weight, const Sets& sources, Sets& results);

    const PolarizableSites& sites;
    PairLists& lists;
    std::vector<Quad> packed[2];
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
