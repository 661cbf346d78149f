#ifndef OPENMMPOLAR_COMMON_DEVICEARRAY_H_
#define OPENMMPOLAR_COMMON_DEVICEARRAY_H_

#include "openmm/common/ArrayInterface.h"
#include <memory>
#include <string>
#include <vector>

namespace OpenMMPolar {

class Device;

/** The scalars that arrays are made of. Real and Mixed follow the Context's precision. */
enum class Scalar { Int, Long, Real, Mixed };

/**
 * An array on the device. Memory is taken only when an array is first used, and then for all the Device's arrays at
 * once, so that a System too large is refused with its whole need before anything is allocated.
 */
class DeviceArray {
public:
    /** An array of `size` elements, each of `width` scalars, filled with zeros. */
    DeviceArray(Device& device, std::string name, Scalar scalar, int width, size_t size);
    DeviceArray(const DeviceArray&) = delete;
    DeviceArray& operator=(const DeviceArray&) = delete;
    ~DeviceArray();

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
    std::string name;
    size_t scalarBytes, width, size;
    std::unique_ptr<OpenMM::ArrayInterface> array;
};

/** Uploads lists of different lengths as their concatenation, and where each starts, with the end after the last. */
void uploadLists(const std::vector<std::vector<int>>& lists, DeviceArray& starts, DeviceArray& entries);

} // namespace OpenMMPolar

#endif
