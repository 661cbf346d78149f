add_executable(polar_tests
    Descriptions.cpp
    Main.cpp
    TestAccelerate.cpp
    TestAgainstStock.cpp
    TestContexts.cpp
    TestControls.cpp
    TestDiagnostics.cpp
    TestForceImpls.cpp
    TestForces.cpp
    TestModels.cpp
    TestNewModels.cpp
    TestPredictorSchedule.cpp
    TestRandomInput.cpp
    TestSerialization.cpp
    TestSystems.cpp
    TestValidation.cpp
    platforms/TestCpu.cpp
    platforms/TestModuleCache.cpp
    "${PROJECT_SOURCE_DIR}/platforms/common/src/runtime/ModuleCache.cpp"
    "${PROJECT_SOURCE_DIR}/platforms/cpu/src/runtime/ThreadTeam.cpp")
target_include_directories(polar_tests PRIVATE
    . "${PROJECT_SOURCE_DIR}/platforms/common/src" "${PROJECT_SOURCE_DIR}/platforms/cpu/src")
polar_precompile(polar_tests <gtest/gtest.h>)
target_link_libraries(polar_tests PRIVATE OpenMMPolar OpenMM::Amoeba GTest::gtest ${CMAKE_DL_LIBS})
target_include_directories(polar_tests SYSTEM PRIVATE "${OPENMM_INCLUDE_DIR}/openmm/reference")
# The time goes into the library, so optimizing the tests would only slow the build.
target_compile_options(polar_tests PRIVATE -O0)
add_dependencies(polar_tests OpenMMPolarReference OpenMMPolarCPU)

# The executable finds its data beside itself, so a build tree can be moved to another machine.
foreach(force BufferedVdwForce PolarizableMultipoleForce)
    foreach(version 1 2)
        configure_file(data/${force}.v${version}.xml data/${force}.v${version}.xml COPYONLY)
    endforeach()
endforeach()

foreach(shard 0 1)
    add_test(NAME cpp${shard} COMMAND polar_tests)
    set_tests_properties(cpp${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${shard}")
endforeach()
