# The build tree and the installed tree hold the same relocatable package:
#
#   python/openmmpolar/                 Python modules and the extension
#   python/openmmpolar/lib/             libOpenMMPolar
#   python/openmmpolar/lib/plugins/     one library for each platform
#
# Installed libraries carry no path to OpenMM. Whoever loads them has loaded OpenMM already.

set(POLAR_PACKAGE_DIR "${PROJECT_BINARY_DIR}/python/openmmpolar")
set(POLAR_PLUGIN_OUTPUT_DIR "${POLAR_PACKAGE_DIR}/lib/plugins")
file(MAKE_DIRECTORY "${POLAR_PLUGIN_OUTPUT_DIR}")
if(SKBUILD)
    set(POLAR_INSTALL_DIR openmmpolar)
else()
    set(POLAR_INSTALL_DIR python/openmmpolar)
endif()
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# Builds and installs a library in a directory of the package.
function(polar_place_library target directory run_path)
    set_target_properties(${target} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY "${POLAR_PACKAGE_DIR}/${directory}"
        INSTALL_RPATH "${run_path}")
    install(TARGETS ${target} LIBRARY DESTINATION "${POLAR_INSTALL_DIR}/${directory}")
endfunction()

# polar_add_plugin(<target> <sources>...) adds the library of one platform.
function(polar_add_plugin target)
    add_library(${target} SHARED ${ARGN})
    target_link_libraries(${target} PRIVATE OpenMMPolar)
    polar_place_library(${target} lib/plugins "$ORIGIN;$ORIGIN/..")
endfunction()
