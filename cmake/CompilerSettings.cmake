# Language level, optimization, warnings and sanitizers for every target.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra)

if(POLAR_SANITIZE)
    add_compile_options(-fsanitize=${POLAR_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    add_link_options(-fsanitize=${POLAR_SANITIZE})
endif()

# polar_precompile(<target> <headers>...) parses OpenMM's headers and these once for all of the target's sources.
function(polar_precompile target)
    target_precompile_headers(${target} PRIVATE
        <algorithm> <cmath> <functional> <optional> <sstream> <openmm/internal/ContextImpl.h> ${ARGN})
endfunction()
