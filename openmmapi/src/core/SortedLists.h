#ifndef OPENMMPOLAR_SORTEDLISTS_H_
#define OPENMMPOLAR_SORTEDLISTS_H_

#include <algorithm>
#include <vector>

namespace OpenMMPolar {

/** Sorts indices, and keeps each once. */
inline void sortDistinct(std::vector<int>& indices) {
    std::sort(indices.begin(), indices.end());
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
}

} // namespace OpenMMPolar

#endif
