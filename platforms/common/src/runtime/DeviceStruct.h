#ifndef OPENMMPOLAR_COMMON_DEVICESTRUCT_H_
#define OPENMMPOLAR_COMMON_DEVICESTRUCT_H_

#include "runtime/DeviceArray.h"

namespace OpenMMPolar {

/** A struct on the device with fields of the Context's precisions. Put larger fields first: nothing is padded. */
class DeviceStruct {
public:
    DeviceStruct(Device& device, const char* name, const char* typeName);
    /** Appends fields of one type. */
    void add(Scalar scalar, const std::vector<double>& values);
    /** Sends the fields added since the last call. */
    void upload();

    DeviceArray array;

private:
    Device& device;
    std::vector<char> fields;
};

} // namespace OpenMMPolar

#endif
