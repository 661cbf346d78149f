#ifndef OPENMMPOLAR_COMMON_PARTNERTABLE_H_
#define OPENMMPOLAR_COMMON_PARTNERTABLE_H_

#include "runtime/Device.h"
#include <algorithm>
#include <cmath>

namespace OpenMMPolar {

/** The entries of a row in a list of pairs, with room to spare beyond this length. */
inline int rowCapacity(double length, int numAtoms) {
    return 8 * static_cast<int>(std::ceil(std::min<double>(1.2 * length, numAtoms) / 8));
}

/** Each particle's excluded or scaled partners, for partners.cc. */
class PartnerTable {
public:
    explicit PartnerTable(Device& device);
    static int entry(int partner, int pairClass) { return partner | pairClass << IndexBits; }
    static int partnerOf(int entry) { return entry & ((1 << IndexBits) - 1); }
    /** Takes each particle's entries, in the order of their partners' indices. */
    void upload(const std::vector<std::vector<int>>& partners);
    /** PARTNER_ARGS */
    KernelArgs args() { return kernelArgs(summaries, starts, entries); }

private:
    DeviceArray summaries, starts, entries;
};

} // namespace OpenMMPolar

#endif
