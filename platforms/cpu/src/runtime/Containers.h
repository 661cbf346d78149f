#ifndef OPENMMPOLAR_CPU_CONTAINERS_H_
#define OPENMMPOLAR_CPU_CONTAINERS_H_

#include "runtime/Dialect.h"
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace OpenMMPolar::Cpu::POLAR_ISA {

/// How many items ahead a loop asks for scattered data, which the processor cannot foresee.
constexpr int PrefetchDistance = 6;

// These must be inlined at once. GCC takes a function that only prefetches to have no effect, and drops calls to it.

/** For a value of up to two cache lines. */
template <class T>
INLINE void prefetch(const T& value) {
    __builtin_prefetch(&value);
    __builtin_prefetch(reinterpret_cast<const char*>(&value + 1) - 1);
}

/** For an array that is read from start to end. The processor's own prefetching stops at each page. */
INLINE void prefetchStream(const void* position) {
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(position) + 1536));
}

/** Consecutive values that another object owns. */
template <class T>
struct Span {
    const T *first, *last;

    const T* begin() const { return first; }
    const T* end() const { return last; }
    int size() const { return static_cast<int>(last - first); }
};

/** Rows of any length, in one array. */
template <class T>
struct Table {
    std::vector<size_t> starts{0};
    std::vector<T> values;

    /** Calls list(add) twice, which must call add(row, value) for each entry. A row keeps the order of its entries. */
    template <class List>
    void fill(size_t numRows, const List& list) {
        starts.assign(numRows + 2, 0);
        list([&](size_t row, const T& /*value*/) { starts[row + 2]++; });
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        values.resize(starts.back());
        list([&](size_t row, const T& value) { values[starts[row + 1]++] = value; });
        starts.pop_back();
    }

    Span<T> operator[](size_t row) const { return {values.data() + starts[row], values.data() + starts[row + 1]}; }
    size_t bytes() const { return starts.capacity() * sizeof(size_t) + values.capacity() * sizeof(T); }
};

/** Makes room in an array whose size changes a little at each step, without the usual doubling. */
template <class T>
void reserveSnugly(std::vector<T>& array, size_t size) {
    if (size > array.capacity())
        array.reserve(size + size / 8);
}

/** The memory that arrays hold, with that of the arrays in them. */
template <class T>
size_t bytesOf(const std::vector<T>& array) {
    return array.capacity() * sizeof(T);
}

template <class T>
size_t bytesOf(const std::vector<std::vector<T>>& arrays) {
    size_t total = 0;
    for (const std::vector<T>& array : arrays)
        total += bytesOf(array);
    return total;
}

template <class... Arrays>
size_t totalBytes(const Arrays&... arrays) {
    return (bytesOf(arrays) + ...);
}

} // namespace OpenMMPolar::Cpu::POLAR_ISA

#endif
