# Finds and loads the platforms' libraries for a C++ program.
add_library(OpenMMPolarLoader OBJECT src/Plugins.cpp)
target_include_directories(OpenMMPolarLoader PRIVATE "${PROJECT_SOURCE_DIR}/openmmapi/include")
target_compile_definitions(OpenMMPolarLoader PRIVATE POLAR_OPENMM_VERSION="${OPENMM_VERSION}")
target_link_libraries(OpenMMPolarLoader PRIVATE OpenMM::OpenMM ${CMAKE_DL_LIBS})
target_link_libraries(OpenMMPolar PRIVATE OpenMMPolarLoader)
