include(CpuLibraries)
find_package(Threads REQUIRED)

# All other sources are compiled once for each instruction set.
file(GLOB shared_sources src/CpuPlugin.cpp src/runtime/ThreadTeam.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB pair_loops CONFIGURE_DEPENDS src/electrostatics/pairLoops/*.cpp)
list(REMOVE_ITEM sources ${shared_sources} ${pair_loops})
polar_list_pair_models_in(src/electrostatics/PairLoops.cpp)

polar_add_plugin(OpenMMPolarCPU ${shared_sources})
target_include_directories(OpenMMPolarCPU PRIVATE src)
target_include_directories(OpenMMPolarCPU SYSTEM PRIVATE "${OPENMM_INCLUDE_DIR}/openmm/reference")
target_link_libraries(OpenMMPolarCPU PRIVATE Threads::Threads)
# No other library may bind to a template that was compiled here for AVX2.
target_link_options(OpenMMPolarCPU PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

# Compiles the stages for one instruction set, into a namespace of that name. The pair loops are compiled for each pair
# model. Lists the targets in instruction_set_targets.
function(polar_add_instruction_set name)
    add_library(OpenMMPolarCPU${name} OBJECT ${sources})
    polar_precompile(OpenMMPolarCPU${name} <xsimd/xsimd.hpp>)
    polar_add_for_each_pair_model(targets OpenMMPolarCPU${name} ${pair_loops})
    list(PREPEND targets OpenMMPolarCPU${name})
    foreach(target IN LISTS targets)
        target_include_directories(${target} PUBLIC src)
        target_include_directories(${target} SYSTEM PUBLIC "${OPENMM_INCLUDE_DIR}/openmm/reference")
        target_compile_definitions(${target} PRIVATE POLAR_ISA=${name} ducc0=ducc${name})
        # None of these lets the compiler reorder a sum, or assume that numbers are finite.
        target_compile_options(${target} PRIVATE ${ARGN} -fvisibility=hidden
            -ffp-contract=fast -fno-math-errno -fno-signed-zeros -fno-trapping-math
            "$<$<CXX_COMPILER_ID:GNU>:-fpeel-loops;-fvect-cost-model=cheap;--param=sra-max-scalarization-size-Ospeed=4096>")
        target_link_libraries(${target} PRIVATE OpenMMPolar Polar::xsimd Polar::ducc)
        target_link_libraries(OpenMMPolarCPU PRIVATE ${target})
    endforeach()
    set(instruction_set_targets ${targets} PARENT_SCOPE)
endfunction()

if(POLAR_SANITIZE) # Instrumenting the inlined pair loops, or DUCC, would take minutes.
    add_compile_definitions(POLAR_SANITIZE)
    set_source_files_properties(src/mesh/LineFft.cpp PROPERTIES
        COMPILE_OPTIONS "-fno-sanitize=all;-g0" SKIP_PRECOMPILE_HEADERS ON)
endif()

# Of a standard template that both use, the linker keeps the first copy. So the baseline must come first.
polar_add_instruction_set(Baseline)
if(POLAR_BUILD_AVX2 AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    polar_add_instruction_set(Avx2 -mavx2 -mfma -mpopcnt -mtune=haswell -DPOLAR_AVX2)
    set_source_files_properties(src/mesh/FftSupport.cpp PROPERTIES
        COMPILE_OPTIONS "-mno-avx;-mno-popcnt" SKIP_PRECOMPILE_HEADERS ON)
    target_compile_definitions(OpenMMPolarCPU PRIVATE POLAR_HAS_AVX2)
    set_target_properties(${instruction_set_targets} PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # one pass of clang-tidy
endif()
