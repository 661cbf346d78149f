# The host code and kernel source that CUDA and OpenCL share.

# polar_embed_kernels(<target> <function> <files>...) gives the target a function that returns the files' text.
function(polar_embed_kernels target function)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cxx")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedKernels.cmake")
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DFILES=${ARGN}" "-DOUTPUT=${output}"
            "-DROOT=${PROJECT_SOURCE_DIR}" -P "${script}"
        DEPENDS ${ARGN} "${script}" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS src/*.cc src/primitives/*.h "${PROJECT_SOURCE_DIR}/physics/*.h")
add_library(OpenMMPolarCommon STATIC EXCLUDE_FROM_ALL ${sources})
polar_embed_kernels(OpenMMPolarCommon commonKernelFiles ${kernels})
target_include_directories(OpenMMPolarCommon PUBLIC src)
target_link_libraries(OpenMMPolarCommon PUBLIC OpenMMPolar)
polar_precompile(OpenMMPolarCommon <openmm/common/ComputeContext.h>)
# Each platform's library gets a copy, which must bind to that platform's ComputeContext and to no other copy.
set_target_properties(OpenMMPolarCommon PROPERTIES CXX_VISIBILITY_PRESET hidden)

# As one unit it compiles in a quarter of the time. Other builds keep a command for each file, which clang-tidy needs.
if(POLAR_SANITIZE)
    set_target_properties(OpenMMPolarCommon PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    # Its constant Skin has the name of another file's.
    set_source_files_properties(src/neighbors/SpatialOrder.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
