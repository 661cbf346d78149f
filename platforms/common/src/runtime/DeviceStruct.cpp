#include "runtime/DeviceStruct.h"
#include "runtime/Device.h"

namespace OpenMMPolar {

namespace {

constexpr int StructWords = 64;

template <class T>
void appendBytes(std::vector<char>& bytes, T value) {
    const char* first = reinterpret_cast<const char*>(&value);
    bytes.insert(bytes.end(), first, first + sizeof(T));
}

} // namespace

DeviceStruct::DeviceStruct(Device& device, const char* name, const char* typeName)
    : array(device, name, {typeName, Scalar::Int, StructWords}, 1), device(device) {}

void DeviceStruct::add(Scalar scalar, const std::vector<double>& values) {
    for (double value : values) {
        if (scalar == Scalar::Int)
            appendBytes(fields, static_cast<int>(value));
        else if (device.isDouble(scalar))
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
