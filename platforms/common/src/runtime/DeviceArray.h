#ifndef OPENMMPOLAR_COMMON_DEVICEARRAY_H_
#define OPENMMPOLAR_COMMON_DEVICEARRAY_H_

#include "openmm/common/ArrayInterface.h"
#include <memory>
#include <vector>

namespace OpenMMPolar {

class Device;

/** The scalars that arrays are made of. Real and Mixed follow the Context's precision. */
enum class Scalar { Int, Long, Real, Mixed };

/** The elements of an array: their name in the kernels, and the scalars that they consist of. */
struct ElementType {
    const char* name;
    Scalar scalar;
    int width;
};

namespace Types {

constexpr ElementType Int = {"int", Scalar::Int, 1}, Int2 = {"int2", Scalar::Int, 2}, Int4 = {"int4", Scalar::Int, 4};
constexpr ElementType Long = {"mm_ulong", Scalar::Long, 1};
constexpr ElementType Real = {"real", Scalar::Real, 1}, Real2 = {"real2", Scalar::Real, 2},
                      Real4 = {"real4", Scalar::Real, 4};
constexpr ElementType Mixed = {"mixed", Scalar::Mixed, 1}, Mixed4 = {"mixed4", Scalar::Mixed, 4};

/// See neighbors/box.cc. Its coordinates may be integers of the same size.
constexpr ElementType Position = {"Position", Scalar::Real, 4};

/** See primitives/bfloat16.cc. */
constexpr ElementType dipoleSource(bool isPacked) {
    return {"DipoleSource", isPacked ? Scalar::Int : Scalar::Real, isPacked ? 2 : 4};
}

} // namespace Types

/**
 * An array on the device. Memory is taken only when an array is first used, and then for all the Device's arrays at
 * once, so that a System too large is refused with its whole need before anything is allocated.
 */
class DeviceArray {
public:
    /** The array starts as zeros. Its name is that of the kernel parameters that it goes to, and must be a literal. */
    DeviceArray(Device& device, const char* name, ElementType type, size_t size);
    DeviceArray(const DeviceArray&) = delete;
    DeviceArray& operator=(const DeviceArray&) = delete;
    ~DeviceArray();

    const char* getName() const { return name; }
    const char* getTypeName() const { return typeName; }
    size_t bytes() const { return size * width * scalarBytes; }
    bool isAllocated() const { return array != nullptr; }
    /** Discards the contents, unless the size stays the same. */
    void resize(size_t newSize);
    OpenMM::ArrayInterface& get();
    void clear();

    /** These resize the array to fit, and convert to its precision. */
    void upload(std::vector<int> values);
    void upload(std::vector<double> values);
    std::vector<int> downloadInts();
    std::vector<double> downloadReals();

private:
    friend class Device;
    void allocate();
    void release() noexcept;
    template <class T>
    void uploadScalars(std::vector<T>& values);
    template <class T>
    std::vector<T> downloadScalars();

    Device& device;
    const char *name, *typeName;
    size_t scalarBytes, width, size;
    std::unique_ptr<OpenMM::ArrayInterface> array;
};

/** Uploads lists of different lengths as their concatenation, and where each starts, with the end after the last. */
void uploadLists(const std::vector<std::vector<int>>& lists, DeviceArray& starts, DeviceArray& entries);

} // namespace OpenMMPolar

#endif
