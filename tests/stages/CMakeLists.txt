# Each stage alone, against brute force. The tests are written once, over Stages.h. Each platform implements that in a
# module beside the executable, which loads it only where the processor or the driver allows.

add_library(StageOracles OBJECT oracles/Mesh.cpp oracles/Pairs.cpp oracles/Solver.cpp)
target_include_directories(StageOracles PUBLIC .)
target_link_libraries(StageOracles PUBLIC OpenMMPolar)
target_compile_options(StageOracles PRIVATE -O1)

add_executable(polar_stage_tests
    Cases.cpp Main.cpp TestKernelArguments.cpp TestMesh.cpp TestNeighbors.cpp TestSolver.cpp)
target_link_libraries(polar_stage_tests PRIVATE StageOracles GTest::gtest ${CMAKE_DL_LIBS})
target_compile_options(polar_stage_tests PRIVATE -O0)
polar_precompile(polar_stage_tests <gtest/gtest.h>)

# polar_add_stages(<name> <sources>...) adds the module Stages<name>.
function(polar_add_stages name)
    add_library(Stages${name} MODULE ${ARGN})
    target_include_directories(Stages${name} PRIVATE .)
    target_link_libraries(Stages${name} PRIVATE OpenMMPolar)
    target_compile_options(Stages${name} PRIVATE -O0)
    add_dependencies(polar_stage_tests Stages${name})
endfunction()

# These link the plugin's own object files, so they test the code that is shipped.
foreach(name Baseline Avx2)
    set(product OpenMMPolarCPU${name})
    if(NOT TARGET ${product})
        continue()
    endif()
    polar_add_stages(${name} cpu/CpuStages.cpp "${PROJECT_SOURCE_DIR}/platforms/cpu/src/runtime/ThreadTeam.cpp")
    list(TRANSFORM POLAR_PAIR_MODELS PREPEND ${product}_ OUTPUT_VARIABLE pair_loops)
    target_link_libraries(Stages${name} PRIVATE ${product} ${pair_loops})
    target_include_directories(Stages${name} SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/xsimd-copy")
    target_compile_definitions(Stages${name} PRIVATE POLAR_ISA=${name})
    target_compile_options(Stages${name} PRIVATE "$<TARGET_PROPERTY:${product},COMPILE_OPTIONS>")
endforeach()
if(TARGET StagesAvx2)
    set_target_properties(StagesAvx2 PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # one pass of clang-tidy
endif()

add_library(GpuStages OBJECT EXCLUDE_FROM_ALL gpu/GpuStages.cpp)
file(GLOB probes CONFIGURE_DEPENDS gpu/*.cc)
polar_embed_kernels(GpuStages probeKernelFiles ${probes})
target_include_directories(GpuStages PRIVATE .)
target_link_libraries(GpuStages PUBLIC OpenMMPolarCommon)
target_compile_options(GpuStages PRIVATE -O0)
set_target_properties(GpuStages PROPERTIES CXX_VISIBILITY_PRESET hidden)

# The back ends come from the plugins, which export them.
foreach(name OpenCL CUDA)
    if(TARGET Polar::${name})
        string(TOLOWER ${name} directory)
        polar_add_stages(${name} gpu/${name}Stages.cpp)
        target_include_directories(Stages${name} PRIVATE "${PROJECT_SOURCE_DIR}/platforms/${directory}/src")
        target_link_libraries(Stages${name} PRIVATE GpuStages OpenMMPolar${name})
    endif()
endforeach()

# A platform that was not built has a test too, which fails if POLAR_TEST_PLATFORMS names it.
foreach(name CPU OpenCL CUDA)
    add_test(NAME stages${name} COMMAND polar_stage_tests ${name})
    set_tests_properties(stages${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
