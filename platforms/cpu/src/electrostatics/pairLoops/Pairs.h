#ifndef OPENMMPOLAR_CPU_PAIRS_H_
#define OPENMMPOLAR_CPU_PAIRS_H_

#include "electrostatics/pairLoops/ModelLoops.h"

namespace OpenMMPolar::Cpu::POLAR_ISA::PairModels::POLAR_PAIR_MODEL {

/** Lanes pairs. */
struct Batch {
    const int* others;
    real3 r; ///< to the others, nm
};

/** The loops over the pairs of one site, and what the physics needs of its neighbours. */
template <class Model>
class Pairs {
public:
    struct NearPair {
        Screening screening;
        typename Model::Damping damping;
    };

    INLINE Pairs(const PairSources& sources, int sorted)
        : sorted(sorted), origin(sources.sites.order.getPositions(), sorted),
          dipolesAndCharges(sources.dipolesAndCharges.data()), quadrupoles(sources.quadrupoles.data()),
          remainders(sources.remainders.data()),
          records(sources.records.data()), induced{sources.induced[0].data(), sources.induced[1].data()},
          table(sources.table.empty() ? nullptr : sources.table.data()),
          usesEwald(sources.sites.model.boundary.usesEwald()),
          beta(static_cast<float>(sources.sites.model.ewaldAlpha)) {}

    template <class Loop>
    INLINE void runForThisBox(const Loop& loop) const {
        origin.runForThisBox(loop);
    }

    INLINE Batch batch(const int* list, int index) const {
        const int* others = list + static_cast<ptrdiff_t>(index) * Lanes;
        prefetchStream(others);
        return {others, origin.toSites(others)};
    }

    INLINE Multipole ownMoments() const {
        return unpack(broadcast(dipolesAndCharges[sorted]), broadcast(quadrupoles[sorted]), remainders[sorted].x);
    }
    INLINE Multipole momentsOf(const Batch& b) const {
        return unpack(gather(dipolesAndCharges, b.others), gather(quadrupoles, b.others),
                      gather(remainders, b.others).x);
    }
    INLINE real3 ownDipole(int set) const { return broadcast(induced[set][sorted]).xyz(); }
    INLINE real3 dipoleOf(const Batch& b, int set) const { return gather(induced[set], b.others).xyz(); }
    INLINE real ownPolarizability() const { return remainders[sorted].y; }
    INLINE real polarizabilityOf(const Batch& b) const { return gather(remainders, b.others).y; }

    /**
     * Calls addNear(index, batch, nearPair) for the near batches and addFar(index, batch, radial) for the far ones,
     * with the radial functions up to MaxOrder. After each run it calls flush(); see RunLength.
     */
    template <int MaxOrder, class AddNear, class AddFar, class Flush>
    INLINE void sumRow(const Row& row, const AddNear& addNear, const AddFar& addFar, const Flush& flush) const {
        for (int first = 0; first == 0 || first < std::max(row.numNear, row.numFar); first += RunLength) {
            sumNearRun<MaxOrder>(row, first, addNear);
            sumFarRun<MaxOrder>(row, first, addFar);
            flush();
        }
    }

    template <int MaxOrder, class Add>
    INLINE void sumFarRun(const Row& row, int first, const Add& add) const {
        const int count = std::min(RunLength, row.numFar - first);
        Run run;
        Radial radials[RunLength];
        measure(row.far, first, count, run);
        for (int k = 0; k < count; k++)
            radials[k] = truncatedRadial(
                usesEwald ? erfcRadial(run.r2[k], run.inverseR[k], beta) : coulombRadial(run.inverseR[k]), MaxOrder);
        for (int k = 0; k < count; k++)
            add(first + k, run.batches[k], radials[k]);
    }

private:
    /// In nm^2. Closer than this, differences of radial functions lose digits.
    static constexpr float ShortRange2 = 0.01F;

    struct Run {
        Batch batches[RunLength];
        Real r2[RunLength], inverseR[RunLength];
    };

    INLINE void measure(const int* list, int first, int count, Run& run) const {
        runForThisBox([&]() INLINE_LAMBDA {
            for (int k = 0; k < count; k++) {
                run.batches[k] = batch(list, first + k);
                run.r2[k] = dot(run.batches[k].r, run.batches[k].r);
            }
        });
        // Coincident sites keep only what they do to each other through the mesh.
        for (int k = 0; k < count; k++)
            run.inverseR[k] = select(run.r2[k] < float(MinSeparation * MinSeparation), Real(0), RSQRT(run.r2[k]));
    }

    template <int MaxOrder, class Add>
    INLINE void sumNearRun(const Row& row, int first, const Add& add) const {
        const int count = std::min(RunLength, row.numNear - first);
        Run run;
        NearPair pairs[RunLength];
        measure(row.near, first, count, run);
        for (int k = 0; k < count; k++) {
            Real r2 = run.r2[k], inverseR = run.inverseR[k];
            if (!usesEwald)
                store<MaxOrder>(noScreening(inverseR), pairs[k].screening);
            else if (first + k < row.numScaled || any(r2 < ShortRange2))
                store<MaxOrder>(splitScreening(r2, inverseR, beta), pairs[k].screening);
            else
                store<MaxOrder>(mergedScreening(r2, inverseR, beta), pairs[k].screening);
        }
        for (int k = 0; k < count; k++)
            pairs[k].damping =
                Model::dampPair(run.r2[k], run.inverseR[k], pairs[k].screening, broadcast(records[sorted]),
                                gather(records, run.batches[k].others), table, MaxOrder);
        for (int k = 0; k < count; k++)
            add(first + k, run.batches[k], pairs[k]);
    }

    template <int MaxOrder>
    static INLINE void store(Screening from, Screening& to) {
        to.direct = truncatedRadial(from.direct, MaxOrder);
        to.mesh = truncatedRadial(from.mesh, MaxOrder);
        to.isSplit = from.isSplit;
    }

    static INLINE Multipole unpack(real4 low, real4 q, Real yz) {
        return {low.w, low.xyz(), {q.x, q.y, q.z, q.w, yz, -q.x - q.w}};
    }

    int sorted;
    Origin origin;
    const Quad *dipolesAndCharges, *quadrupoles, *remainders, *records, *induced[2];
    const float* table;
    bool usesEwald;
    Real beta;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA::PairModels::POLAR_PAIR_MODEL

#endif
