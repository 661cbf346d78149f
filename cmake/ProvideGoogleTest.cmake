# Provides GTest::gtest from the system's GoogleTest, or says how to get it.

find_package(GTest QUIET)
if(NOT GTest_FOUND)
    message(FATAL_ERROR "The C++ tests need GoogleTest. Install libgtest-dev (Debian, Ubuntu), gtest-devel (Fedora) or "
        "gtest (conda-forge), or set GTest_ROOT to its prefix. To build without the tests, set POLAR_BUILD_TESTS=OFF.")
endif()
