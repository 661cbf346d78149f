#ifndef OPENMMPOLAR_FORCENAMES_H_
#define OPENMMPOLAR_FORCENAMES_H_

namespace OpenMMPolar {

// The class names, with which errors begin.
constexpr const char* MultipoleForceName = "PolarizableMultipoleForce";
constexpr const char* VdwForceName = "BufferedVdwForce";

} // namespace OpenMMPolar

#endif
