#include "runtime/DeviceArray.h"
#include "runtime/Device.h"
#include <algorithm>

namespace OpenMMPolar {

DeviceArray::DeviceArray(Device& device, const char* name, ElementType type, size_t size)
    : device(device), name(name), typeName(type.name), scalarBytes(device.bytesOf(type.scalar)), width(type.width),
      size(std::max<size_t>(size, 1)) {
    device.arrays.insert(this);
}

DeviceArray::~DeviceArray() {
    release();
    device.arrays.erase(this);
}

void DeviceArray::resize(size_t newSize) {
    newSize = std::max<size_t>(newSize, 1);
    if (newSize == size)
        return;
    release();
    size = newSize;
}

OpenMM::ArrayInterface& DeviceArray::get() {
    if (!array)
        device.allocateArrays();
    return *array;
}

void DeviceArray::clear() {
    device.backend().clear(get());
}

void DeviceArray::allocate() {
    std::unique_ptr<OpenMM::ArrayInterface> created(device.context().createArray());
    created->initialize(device.context(), size, static_cast<int>(width * scalarBytes), name);
    array = std::move(created);
    clear();
}

void DeviceArray::release() noexcept {
    if (!array)
        return;
    device.backend().release(*array);
    array.reset();
    device.generation++;
}

template <class T>
void DeviceArray::uploadScalars(std::vector<T>& values) {
    resize(values.size() / width);
    values.resize(size * width);
    get().upload(values.data());
}

template <class T>
std::vector<T> DeviceArray::downloadScalars() {
    std::vector<T> values(size * width);
    get().download(values.data());
    return values;
}

void DeviceArray::upload(std::vector<int> values) {
    uploadScalars(values);
}

void DeviceArray::upload(std::vector<double> values) {
    if (scalarBytes == sizeof(double))
        return uploadScalars(values);
    std::vector<float> packed(values.begin(), values.end());
    uploadScalars(packed);
}

std::vector<int> DeviceArray::downloadInts() {
    return downloadScalars<int>();
}

std::vector<double> DeviceArray::downloadReals() {
    if (scalarBytes == sizeof(double))
        return downloadScalars<double>();
    const std::vector<float> values = downloadScalars<float>();
    return {values.begin(), values.end()};
}

void uploadLists(const std::vector<std::vector<int>>& lists, DeviceArray& starts, DeviceArray& entries) {
    std::vector<int> offsets = {0}, all;
    for (const std::vector<int>& list : lists) {
        all.insert(all.end(), list.begin(), list.end());
        offsets.push_back(static_cast<int>(all.size()));
    }
    starts.upload(std::move(offsets));
    entries.upload(std::move(all));
}

} // namespace OpenMMPolar
