#ifndef OPENMMPOLAR_CPU_REACTIONS_H_
#define OPENMMPOLAR_CPU_REACTIONS_H_

#include "runtime/Containers.h"
#include "runtime/Simd.h"
#include "runtime/ThreadTeam.h"

namespace OpenMMPolar::Cpu::POLAR_ISA {

/**
 * The forces on the other ends of pairs that are computed only once.
 *
 * A chunk of sites sums them in its thread's own array, and keeps the clusters that it has touched. Each cluster then
 * adds up what the chunks have kept, in their order, so the result does not depend on the threads.
 */
class Reactions {
public:
    /** Where one thread sums. */
    class alignas(64) Sums {
    public:
        /** A chunk must name each cluster whose sites it adds to. */
        INLINE void touch(int cluster) {
            if (RARELY(isTouched[cluster] == 0)) {
                isTouched[cluster] = 1;
                touched.push_back(cluster);
            }
        }
        /** Takes the forces that a batch of other sites exert. */
        INLINE void react(const int* others, Vector3<Real> forces) { subtractFrom(quads.data(), others, forces); }

    private:
        friend class Reactions;
        std::vector<Quad> quads; ///< by site
        std::vector<int> isTouched, touched;
    };

    Reactions(ThreadTeam& team, int numSites);

    /** The sites in a chunk. Larger chunks keep fewer copies of a cluster, but many threads need many chunks. */
    static int chunkSites(int numSites) { return std::clamp(numSites / 128, 64, 256); }

    /** Starts a chunk on this thread. */
    Sums& open(int thread);
    /** Ends the chunk that begins with this site. */
    void keep(int begin, const Sums& sums);
    /** Adds what all chunks have kept to the forces of the sites, as a stage. */
    void addTo(Vectors& forces);
    size_t bytes() const;

private:
    struct Kept {
        std::vector<int> clusters;
        std::vector<Quad> quads; ///< Lanes for each
    };

    ThreadTeam& team;
    const int numSites;
    std::vector<Sums> ofThreads;
    std::vector<Kept> ofChunks;
    Table<Span<Quad>> keptOfCluster;
};

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
