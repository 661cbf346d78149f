#ifndef OPENMMPOLAR_CPU_POSITIONS_H_
#define OPENMMPOLAR_CPU_POSITIONS_H_

#include "neighbors/Geometry.h"
#include "runtime/Containers.h"
#include "runtime/Simd.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/**
 * The positions of the sites, in forms whose differences keep single precision wherever the sites are.
 *
 * In a box they are fixed-point fractions of its brick, held in the bits of floats. Differences are then exact, and
 * overflow gives the nearest image. Without a box, each is the sum of a coarse and a fine float.
 *
 * A cluster is Lanes consecutive sites. After the last site comes the padding site, which fills up batches.
 */
class Positions {
public:
    /** particles has the particle of each site. */
    void encode(ThreadTeam& team, const Structure& structure, const std::vector<int>& particles);
    size_t bytes() const { return totalBytes(coarse, fine, clusters); }

private:
    friend class Origin;
    static constexpr int FractionBits = 30;

    bool periodic = false, triclinic = false;
    Quad unit{}; ///< nm for a difference that is shifted to fill 32 bits
    int shearBx = 0, shearCx = 0, shearCy = 0;
    std::vector<Quad> coarse, fine;
    std::vector<Vector3<Real>> clusters; ///< coarse again, a cluster at a time
};

/** Measures from one site to the nearest images of others, in nm. */
class Origin {
public:
    INLINE Origin(const Positions& positions, int sorted)
        : positions(positions), coarseQuads(positions.coarse.data()), clusters(positions.clusters.data()),
          periodic(positions.periodic), triclinic(positions.triclinic),
          coarse(broadcast(positions.coarse[sorted]).xyz()),
          fine(broadcast(periodic ? Quad{} : positions.fine[sorted]).xyz()), unit(broadcast(positions.unit).xyz()) {}

    /** Runs a short loop that measures from here. A rectangular box gets its own copy, which has no branches. */
    template <class Loop>
    INLINE void runForThisBox(const Loop& loop) const {
        if (periodic && !triclinic) // NOLINT(bugprone-branch-clone)
            loop();
        else
            loop();
    }

    INLINE Vector3<Real> toSites(const int* sites) const {
        const Vector3<Real> other = gather(coarseQuads, sites).xyz();
        return periodic ? wrapped(other) : open(other, gather(positions.fine.data(), sites));
    }

    INLINE Vector3<Real> toCluster(int cluster) const {
        const Vector3<Real>& other = clusters[cluster];
        if (periodic)
            return wrapped(other);
        return open(other, loadQuads([&](int lane) { return &positions.fine[cluster * Lanes + lane].x; }));
    }

private:
    static INLINE Int difference(Real to, Real from) {
        return xsimd::bitwise_cast<int>(to) - xsimd::bitwise_cast<int>(from);
    }

    static INLINE Int nearestImage(Int difference) {
        return (difference + (1 << (Positions::FractionBits - 1))) >> Positions::FractionBits;
    }

    static INLINE Real length(Int difference, Real unit) {
        return xsimd::to_float(difference << (32 - Positions::FractionBits)) * unit;
    }

    INLINE Vector3<Real> wrapped(const Vector3<Real>& other) const {
        Int x = difference(other.x, coarse.x), y = difference(other.y, coarse.y);
        const Int z = difference(other.z, coarse.z);
        if (triclinic) {
            const Int imageC = nearestImage(z);
            y -= imageC * positions.shearCy;
            x -= imageC * positions.shearCx + nearestImage(y) * positions.shearBx;
        }
        return {length(x, unit.x), length(y, unit.y), length(z, unit.z)};
    }

    INLINE Vector3<Real> open(const Vector3<Real>& otherCoarse, const Vector4<Real>& otherFine) const {
        return (otherCoarse - coarse) + (otherFine.xyz() - fine);
    }

    const Positions& positions;
    const Quad* coarseQuads;
    const Vector3<Real>* clusters;
    bool periodic, triclinic;
    Vector3<Real> coarse, fine, unit;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
