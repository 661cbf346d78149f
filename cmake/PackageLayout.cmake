# The build tree and the installed tree hold the same relocatable package, the component "python":
#
#   python/openmmpolar/                 Python modules and the extension
#   python/openmmpolar/lib/             libOpenMMPolar
#   python/openmmpolar/lib/plugins/     one library for each platform
#
# Installing adds include/ and lib/cmake/ to it. The component "cpp" is include/ and lib/ alone, directly in the prefix.
# Installed libraries carry no path to OpenMM. Whoever loads them has loaded OpenMM already.

set(POLAR_PACKAGE_DIR "${PROJECT_BINARY_DIR}/python/openmmpolar")
set(POLAR_PLUGIN_OUTPUT_DIR "${POLAR_PACKAGE_DIR}/lib/plugins")
file(MAKE_DIRECTORY "${POLAR_PLUGIN_OUTPUT_DIR}")
if(SKBUILD)
    set(POLAR_INSTALL_DIR openmmpolar)
else()
    set(POLAR_INSTALL_DIR python/openmmpolar)
endif()
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME python)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# polar_install(<directory> <arguments of install()>...) installs into that directory of both components.
function(polar_install directory)
    install(${ARGN} DESTINATION "${POLAR_INSTALL_DIR}/${directory}")
    install(${ARGN} DESTINATION "${directory}" COMPONENT cpp)
endfunction()

# Builds a library in a directory of the package.
function(polar_place_library target directory run_path)
    set_target_properties(${target} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY "${POLAR_PACKAGE_DIR}/${directory}"
        INSTALL_RPATH "${run_path}")
endfunction()

# polar_add_plugin(<target> <sources>...) adds the library of one platform.
function(polar_add_plugin target)
    add_library(${target} SHARED ${ARGN})
    target_link_libraries(${target} PRIVATE OpenMMPolar)
    polar_place_library(${target} lib/plugins "$ORIGIN;$ORIGIN/..")
    polar_install(lib/plugins TARGETS ${target} LIBRARY)
endfunction()

# Installs the API: its library, its headers, and what find_package(OpenMMPolar) reads.
function(polar_install_api)
    include(CMakePackageConfigHelpers)
    set(templates "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    set(config "${PROJECT_BINARY_DIR}/package-config/OpenMMPolarConfig")
    configure_file("${templates}/OpenMMPolarConfig.cmake.in" "${config}.cmake" @ONLY)
    write_basic_package_version_file("${config}Version.cmake" COMPATIBILITY SameMajorVersion)

    polar_place_library(OpenMMPolar lib "$ORIGIN")
    polar_install(lib TARGETS OpenMMPolar LIBRARY)
    polar_install(include DIRECTORY "${PROJECT_SOURCE_DIR}/openmmapi/include/")
    polar_install(lib/cmake/OpenMMPolar FILES "${config}.cmake" "${config}Version.cmake" "${templates}/FindOpenMM.cmake")
    install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/OpenMMPolar COMPONENT cpp)
    install(DIRECTORY "${PROJECT_SOURCE_DIR}/licenses" DESTINATION share/doc/OpenMMPolar COMPONENT cpp)
endfunction()
