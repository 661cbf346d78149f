#ifndef OPENMMPOLAR_CPU_VDWENGINE_H_
#define OPENMMPOLAR_CPU_VDWENGINE_H_

#include "evaluation/ForceShares.h"
#include "neighbors/NeighborFilter.h"
#include "openmmapi/src/vdw/VdwModel.h"
#include <optional>

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** Computes the vdW force of one model. Each pair is used once from each end, straight from the filter. */
class VdwEngine {
public:
    /** In kJ/mol. */
    struct Totals {
        double energy, byLambda;
        Scalar::Matrix virial;

        void operator+=(const Totals& part) {
            energy += part.energy;
            byLambda += part.byLambda;
            virial += part.virial;
        }
    };

    VdwEngine(ThreadTeam& team, const VdwModel& model);

    /** Leaves the forces in shares. The virial is zero unless it is wanted. */
    Totals evaluate(const Structure& structure, double lambda, bool useSkin, Purpose purpose, bool wantVirial);
    size_t bytes() const;

    const VdwModel model;
    ForceShares shares;

private:
    /** What lambda does to an alchemical pair: a factor on epsilon and the softcore term, and their slopes. */
    struct Softening {
        float strength, eta, strengthSlope, etaSlope;
    };
    struct Request {
        const Structure& structure;
        Softening softening;
        bool wantVirial;
    };

    struct Batch;

    Softening softeningAt(double lambda) const;
    void placeSites(const Structure& structure, bool useSkin, Purpose purpose);
    Span<int> findNeighbors(int sorted, NeighborFilter& filter) const;
    /** Modified: whether any site is scaled or alchemical. */
    template <bool LennardJones, bool Modified>
    Totals sumPairs(int sorted, Span<int> neighbors, const Request& request);

    template <bool Modified>
    void loadBatches(int sorted, const int* others, int count, const Request& request, Batch* batches) const;
    /** Adds to the totals, and returns the force. */
    template <bool LennardJones, bool Modified>
    Vector sumBatches(const Batch* batches, int count, const Request& request, Totals& totals) const;

    ThreadTeam& team;
    bool isModified;
    /// 1/sigma and epsilon for each pair of types. Each row ends with the padding site's type.
    std::vector<float> pairTable;
    std::optional<Structure> placed; ///< the structure with each particle moved to its site
    Table<int> exclusions;           ///< by particle
    SpatialOrder order;
    std::vector<unsigned> types;
    std::vector<Quad> modifiers; ///< the factor on epsilon, and 1 for an alchemical site
    std::vector<NeighborFilter> filters;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
