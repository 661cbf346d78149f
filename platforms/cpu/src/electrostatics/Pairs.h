#ifndef OPENMMPOLAR_CPU_PAIRS_H_
#define OPENMMPOLAR_CPU_PAIRS_H_

#include "electrostatics/RealSpace.h"
#include "runtime/Wide.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/** The loops over the pairs of one site, and what the physics needs of its neighbours. */
class Pairs {
public:
    /** Lanes pairs. */
    struct Batch {
        const int* others;
        Wide::real3 r; ///< to the others, nm
    };
    /** Where no terms would cancel, Ewald's screening is in bare and damped, and mesh is zero. */
    struct NearParts : Wide::NearRadial {
        Real unscreenedG1, unscreenedG2; ///< lambda_n C_n in any case
    };
    struct Polarity {
        Real inverseCube, thole, polarizability;
    };

    INLINE Pairs(const RealSpace& space, int sorted)
        : sites(space.sites), sorted(sorted), origin(sites.order.getPositions(), sorted),
          dipolesAndCharges(space.dipolesAndCharges.data()), quadrupoles(space.quadrupoles.data()),
          polarities(space.polarities.data()), induced{space.induced[0].data(), space.induced[1].data()},
          periodic(sites.model.boundary.periodic), beta(static_cast<float>(sites.model.ewaldAlpha)) {}

    INLINE Batch batch(const int* list, int index) const {
        const int* others = list + static_cast<ptrdiff_t>(index) * Lanes;
        prefetchStream(others);
        return {others, origin.toSites(others)};
    }

    INLINE Wide::Multipole ownMoments() const {
        return unpack(broadcast(dipolesAndCharges[sorted]), broadcast(quadrupoles[sorted]), polarities[sorted].x);
    }
    INLINE Wide::Multipole momentsOf(const Batch& b) const {
        return unpack(gather(dipolesAndCharges, b.others), gather(quadrupoles, b.others),
                      gather(polarities, b.others).x);
    }
    INLINE Wide::real3 ownDipole(int set) const { return broadcast(induced[set][sorted]).xyz(); }
    INLINE Wide::real3 dipoleOf(const Batch& b, int set) const { return gather(induced[set], b.others).xyz(); }
    INLINE Polarity ownPolarity() const { return unpack(broadcast(polarities[sorted])); }
    INLINE Polarity polarityOf(const Batch& b) const { return unpack(gather(polarities, b.others)); }

    /**
     * Calls addNear(index, batch, parts) for the near batches and addFar(index, batch, radial) for the far ones, with
     * the radial functions up to MaxOrder. After each run it calls flush(); see RunLength.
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
        Wide::Radial radials[RunLength];
        measure(row.far, first, count, run);
        for (int k = 0; k < count; k++)
            copyOrders<MaxOrder>(periodic ? Wide::screenedRadial(run.r2[k], run.inverseR[k], beta)
                                          : Wide::coulombRadial(run.inverseR[k]),
                                 radials[k]);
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
        for (int k = 0; k < count; k++) {
            run.batches[k] = batch(list, first + k);
            run.r2[k] = dot(run.batches[k].r, run.batches[k].r);
        }
        // Coincident sites keep only what they do to each other through the mesh.
        for (int k = 0; k < count; k++)
            run.inverseR[k] = select(run.r2[k] < float(MinSeparation * MinSeparation), Real(0), RSQRT(run.r2[k]));
    }

    template <int MaxOrder, class Add>
    INLINE void sumNearRun(const Row& row, int first, const Add& add) const {
        using namespace Wide;
        const int count = std::min(RunLength, row.numNear - first);
        Run run;
        NearParts parts[RunLength];
        measure(row.near, first, count, run);
        for (int k = 0; k < count; k++) {
            // B_n serves as it is, unless scaling or a short distance would make it cancel against other terms.
            const Real r2 = run.r2[k], inverseR = run.inverseR[k];
            const bool splits = periodic && (first + k < row.numScaled || any(r2 < ShortRange2));
            copyOrders<MaxOrder>(splits ? meshRadial(r2, inverseR) : Radial{}, parts[k].mesh);
            copyOrders<MaxOrder>(periodic && !splits ? screenedRadial(r2, inverseR, beta) : coulombRadial(inverseR),
                                 parts[k].bare);
        }
        for (int k = 0; k < count; k++)
            damp<MaxOrder>(run.r2[k], run.inverseR[k], tholeRate(run.batches[k]), parts[k]);
        for (int k = 0; k < count; k++)
            add(first + k, run.batches[k], parts[k]);
    }

    template <int MaxOrder>
    static INLINE void damp(Real r2, Real inverseR, Real rate, NearParts& parts) {
        using namespace Wide;
        Radial lost = dampingRadial(r2, inverseR, rate);
        Radial damped = radialDifference(parts.bare, lost),
               unscreened = radialDifference(coulombRadial(inverseR), lost);
        const Real x = rate * r2 * r2 * inverseR;
        if (const Mask isShort = (r2 < ShortRange2) & (rate >= 0) & (x < SHORT_EXPONENT);
            __builtin_expect(any(isShort), 0)) {
            Radial series = shortDampedRadial(inverseR, x);
            FOR_EACH_ORDER (n) {
                damped.g[n] = select(isShort, series.g[n], damped.g[n]);
                unscreened.g[n] = select(isShort, series.g[n], unscreened.g[n]);
            }
        }
        copyOrders<MaxOrder>(damped, parts.damped);
        parts.unscreenedG1 = unscreened.g[1];
        parts.unscreenedG2 = unscreened.g[2];
    }

    /** C_n - B_n */
    INLINE Wide::Radial meshRadial(Real r2, Real inverseR) const {
        using namespace Wide;
        Radial series = shortMeshRadial(r2, beta);
        Radial result = radialDifference(coulombRadial(inverseR), screenedRadial(r2, inverseR, beta));
        FOR_EACH_ORDER (n)
            result.g[n] = select(beta * beta * r2 < 1, series.g[n], result.g[n]);
        return result;
    }

    /** The orders that are left out are then not computed either. */
    template <int MaxOrder>
    static INLINE void copyOrders(Wide::Radial from, Wide::Radial& to) {
        FOR_EACH_ORDER (n)
            to.g[n] = n <= MaxOrder ? from.g[n] : 0;
    }

    static INLINE Wide::Multipole unpack(Wide::real4 low, Wide::real4 q, Real yz) {
        return {low.w, low.xyz(), {q.x, q.y, q.z, q.w, yz, -q.x - q.w}};
    }
    static INLINE Polarity unpack(Wide::real4 polarity) { return {polarity.y, polarity.z, polarity.w}; }

    /** Thole's exponent over r^3; negative for a pair that is not damped. */
    INLINE Real tholeRate(const Batch& batch) const {
        const Polarity own = ownPolarity(), other = polarityOf(batch);
        Real thole = min(own.thole, other.thole);
        if (!sites.model.pairTholes.empty()) {
            const Real ofPair = lookUpPairTholes(sites, sorted, batch.others);
            thole = select(ofPair < 0, thole, ofPair);
        }
        const Real inverseCube = own.inverseCube * other.inverseCube;
        return select(inverseCube > 0, thole * inverseCube, Real(-1));
    }

    __attribute__((noinline)) static Real lookUpPairTholes(const MultipoleSites& sites, int sorted, const int* others) {
        const MultipoleModel& model = sites.model;
        const double* row = &model.pairTholes[sites.parametersOf(sorted).tholeType * size_t(model.numTholeTypes)];
        float values[Lanes] = {};
        for (int lane = 0; lane < Lanes; lane++)
            if (others[lane] != sites.order.paddingIndex())
                values[lane] = static_cast<float>(row[sites.parametersOf(others[lane]).tholeType]);
        return Real::load_unaligned(values);
    }

    const MultipoleSites& sites;
    int sorted;
    Origin origin;
    const Quad *dipolesAndCharges, *quadrupoles, *polarities, *induced[2];
    bool periodic;
    Real beta;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
