# What the Python tests in this directory need built. They find it through POLAR_BUILD_DIR.

add_executable(WriteKernelSources WriteKernelSources.cpp)
polar_embed_kernels(WriteKernelSources cudaKernelFiles "${PROJECT_SOURCE_DIR}/platforms/cuda/src/cudaDialect.cc")
target_link_libraries(WriteKernelSources PRIVATE OpenMMPolarCommon)

if(TARGET Polar::OpenCL)
    foreach(disguise GpuDisguise IntelDisguise)
        add_library(${disguise} MODULE ${disguise}.cpp)
        target_link_libraries(${disguise} PRIVATE Polar::OpenCL ${CMAKE_DL_LIBS})
    endforeach()
endif()
foreach(platform OpenCL CUDA)
    if(TARGET Polar::${platform})
        add_library(FaultInjector${platform} MODULE FaultInjector.cpp)
        target_link_libraries(FaultInjector${platform} PRIVATE OpenMMPolar Polar::${platform})
        target_compile_definitions(FaultInjector${platform} PRIVATE INJECT_ON_${platform} INJECTED_PLATFORM="${platform}")
    endif()
endforeach()
