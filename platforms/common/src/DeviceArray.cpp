#include "DeviceArray.h"
#include "Device.h"
#include <algorithm>

namespace OpenMMPolar {

namespace {

constexpr size_t StructWords = 64;

template <class T>
void appendBytes(std::vector<char>& bytes, T value) {
    const char* first = reinterpret_cast<const char*>(&value);
    bytes.insert(bytes.end(), first, first + sizeof(T));
}

} // namespace

DeviceArray::DeviceArray(Device& device, std::string name, Scalar scalar, int width, size_t size)
    : device(device), name(std::move(name)), scalarBytes(device.bytesOf(scalar)), width(width),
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
    std::vector<float> rounded(values.begin(), values.end());
    uploadScalars(rounded);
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

DeviceStruct::DeviceStruct(Device& device, const std::string& name)
    : array(device, name, Scalar::Int, 1, StructWords), device(device) {}

void DeviceStruct::add(Scalar scalar, const std::vector<double>& values) {
    for (double value : values) {
        if (scalar == Scalar::Int)
            appendBytes(fields, static_cast<int>(value));
        else if (device.bytesOf(scalar) == sizeof(double))
            appendBytes(fields, value);
        else
            appendBytes(fields, static_cast<float>(value));
    }
}

void DeviceStruct::upload() {
    std::vector<char> sent = std::move(fields);
    fields.clear();
    sent.resize(array.bytes());
    array.get().upload(sent.data());
}

} // namespace OpenMMPolar
