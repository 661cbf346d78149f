#ifndef OPENMMPOLAR_COMMON_KERNELARGS_H_
#define OPENMMPOLAR_COMMON_KERNELARGS_H_

#include "runtime/DeviceArray.h"
#include <array>
#include <cstring>
#include <string_view>
#include <vector>

namespace OpenMMPolar {

/** One argument of a kernel, with the name and the type that the kernel must declare for it. */
struct KernelArg {
    std::string_view name, type;
    OpenMM::ArrayInterface* array = nullptr; ///< null for a value
    alignas(8) std::array<char, 64> bytes{};
    size_t size = 0; ///< of a value
};
using KernelArgs = std::vector<KernelArg>;

// These make an argument for the parameter of this name.

template <class T>
KernelArg named(std::string_view name, std::string_view type, const T& value) {
    KernelArg arg = {name, type};
    static_assert(sizeof(T) <= sizeof(arg.bytes));
    std::memcpy(arg.bytes.data(), &value, sizeof(T));
    arg.size = sizeof(T);
    return arg;
}

inline KernelArg named(std::string_view name, int value) {
    return named(name, "int", value);
}

/** The launch rounds the value to the Context's precision. */
inline KernelArg named(std::string_view name, double value) {
    return named(name, "real", value);
}

inline KernelArg named(std::string_view name, DeviceArray& array) {
    return {name, array.getTypeName(), &array.get()};
}

/** For one of OpenMM's arrays. */
inline KernelArg borrowed(std::string_view name, ElementType type, OpenMM::ArrayInterface& array) {
    return {name, type.name, &array};
}

inline void append(KernelArgs& args, DeviceArray& array) {
    args.push_back(named(array.getName(), array));
}

inline void append(KernelArgs& args, const KernelArg& arg) {
    args.push_back(arg);
}

inline void append(KernelArgs& args, const KernelArgs& more) {
    args.insert(args.end(), more.begin(), more.end());
}

/** Joins arrays, which go by their own names, with named arguments and lists of them. */
template <class... Parts>
KernelArgs kernelArgs(Parts&&... parts) {
    KernelArgs args;
    args.reserve(sizeof...(parts) > 4 ? 40 : sizeof...(parts));
    (append(args, parts), ...);
    return args;
}

} // namespace OpenMMPolar

#endif
