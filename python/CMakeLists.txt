# OpenMM's Python objects are accepted only by a module with the same SWIG runtime table, which is that of 4.4 and 4.5.
if(NOT SKBUILD)
    get_filename_component(python_directory "${Python_EXECUTABLE}" DIRECTORY)
    find_program(SWIG_EXECUTABLE swig HINTS "${python_directory}")
endif()
find_package(SWIG 4.4...<4.6 REQUIRED)

set(core_directory "${POLAR_PACKAGE_DIR}/_core")
set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/bindings_wrap.cxx")
set(api_directory "${PROJECT_SOURCE_DIR}/openmmapi/include")
file(GLOB swig_inputs CONFIGURE_DEPENDS swig/*.i "${api_directory}/openmmpolar/*.h")
add_custom_command(
    OUTPUT "${wrapper}" "${core_directory}/bindings.py"
    COMMAND "${SWIG_EXECUTABLE}" -c++ -python -doxygen -Werror -interface _openmmpolar "-I${api_directory}"
        "-I${PROJECT_SOURCE_DIR}"
        -outdir "${core_directory}" -o "${wrapper}" "${CMAKE_CURRENT_SOURCE_DIR}/swig/openmmpolar.i"
    DEPENDS ${swig_inputs} "${PROJECT_SOURCE_DIR}/openmmapi/src/core/ForceTable.h"
    COMMENT "Generating the Python bindings"
    VERBATIM)

Python_add_library(_openmmpolar MODULE WITH_SOABI "${wrapper}" swig/Conversions.cpp)
target_include_directories(_openmmpolar PRIVATE swig)
target_link_libraries(_openmmpolar PRIVATE OpenMMPolar)
set_source_files_properties("${wrapper}" PROPERTIES COMPILE_OPTIONS "-O1;-w")
polar_place_library(_openmmpolar _core "$ORIGIN/../lib")
install(TARGETS _openmmpolar LIBRARY DESTINATION "${POLAR_INSTALL_DIR}/_core")

configure_file(build_info.py.in "${core_directory}/build_info.py" @ONLY)

# Links make the build tree importable, and let edits take effect without a build. _core also holds generated files,
# so it is a real directory. The links are made anew, so that none outlives its module.
file(GLOB entries "${POLAR_PACKAGE_DIR}/*" "${core_directory}/*")
foreach(entry IN LISTS entries)
    if(IS_SYMLINK "${entry}")
        file(REMOVE "${entry}")
    endif()
endforeach()
file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/openmmpolar" openmmpolar/* openmmpolar/_core/*)
list(REMOVE_ITEM modules _core __pycache__ _core/__pycache__)
foreach(module IN LISTS modules)
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/openmmpolar/${module}" "${POLAR_PACKAGE_DIR}/${module}" SYMBOLIC)
endforeach()

install(DIRECTORY openmmpolar/ DESTINATION "${POLAR_INSTALL_DIR}" PATTERN __pycache__ EXCLUDE)
install(FILES "${core_directory}/bindings.py" "${core_directory}/build_info.py" DESTINATION "${POLAR_INSTALL_DIR}/_core")
