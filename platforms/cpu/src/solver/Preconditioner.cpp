#include "solver/Preconditioner.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

Preconditioner::Preconditioner(const PolarizableSites& sites, PairLists& lists)
    : sites(sites), lists(lists), packed{std::vector<Quad>(sites.size() + 1), std::vector<Quad>(sites.size() + 1)} {}

template <int NumSets>
void Preconditioner::addResponse(const Sets& residuals, double weight, const Sets& sources, Sets& results) {
    sites.team.forEach("packSources", sites.size(), [&](int sorted) {
        for (int set = 0; set < NumSets; set++)
            packed[set][sorted] = toQuad(sources[set][sorted]);
    });
    lists.forEachRow("precondition", PairLists::NearOnly, [&](int sorted, const Row& row) {
        Vector3<Real> fields[NumSets] = {};
        for (int k = 0; k < batchesFor(row.numPreconditioned); k++) {
            const Bfloat16Coupling& coupling = row.unscreenedCouplings[k];
            const int* others = row.near + k * size_t{Lanes};
            prefetchStream(&coupling);
            prefetchStream(others);
            UNROLL
            for (int set = 0; set < NumSets; set++) {
                Vector3<Real> dipole = gather(packed[set].data(), others).xyz();
                fields[set] = fields[set] + coupling.axis() * dot(coupling.axis(), dipole) - dipole * coupling.g1();
            }
        }
        UNROLL
        for (int set = 0; set < NumSets; set++)
            results[set][sorted] =
                residuals[set][sorted] + sumLanes(fields[set]) * (weight * sites.polarizabilities[sorted]);
    });
}

// z = r + N (r + w N r)
void Preconditioner::apply(const Sets& residuals, Sets& direction) {
    const auto add = residuals.size() == 1 ? &Preconditioner::addResponse<1> : &Preconditioner::addResponse<2>;
    (this->*add)(residuals, PreconditionerWeight, residuals, direction);
    (this->*add)(residuals, 1.0, direction, direction);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA
