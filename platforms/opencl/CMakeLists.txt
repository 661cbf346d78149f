polar_add_plugin(OpenMMPolarOpenCL src/OpenCLBackend.cpp src/OpenCLPlugin.cpp)
polar_embed_kernels(OpenMMPolarOpenCL openclKernelFiles "${CMAKE_CURRENT_SOURCE_DIR}/src/openclDialect.cc")
target_link_libraries(OpenMMPolarOpenCL PRIVATE OpenMMPolarCommon Polar::OpenCL)
target_compile_definitions(OpenMMPolarOpenCL PRIVATE CL_TARGET_OPENCL_VERSION=120)
