#ifndef OPENMMPOLAR_COMMON_KERNELSIGNATURE_H_
#define OPENMMPOLAR_COMMON_KERNELSIGNATURE_H_

#include "runtime/KernelArgs.h"
#include <string>

namespace OpenMMPolar {

/** The parameters that a kernel declares. Neither CUDA nor OpenCL checks a launch against them. */
class KernelSignature {
public:
    /**
     * Reads them from a whole program, and throws if that has no such kernel. Macros are expanded if their names end in
     * _ARG, _ARGS or _KERNEL. The #if directives are not, so a kernel has the same parameters in every variant.
     */
    KernelSignature(const std::string& program, std::string kernel);

    /** Throws unless each argument has the name and the type of the parameter in its place. */
    void check(const KernelArgs& args) const;

private:
    struct Parameter {
        std::string name, type;
        bool isArray = false;
    };

    void read(const std::vector<std::string>& tokens);

    std::string kernel;
    std::vector<Parameter> parameters;
};

} // namespace OpenMMPolar

#endif
