#include "openmm/Platform.h"
#include <cstdio>

int main() {
    std::puts(OpenMM::Platform::getOpenMMVersion().c_str());
    return 0;
}
