# Provides GTest::gtest, GTest::gtest_main and gtest_discover_tests(): the system's GoogleTest, or else a download.

find_package(GTest QUIET)
if(NOT GTest_FOUND)
    message(STATUS "GoogleTest is not installed, so it is being downloaded")
    include(FetchContent)
    set(INSTALL_GTEST OFF)
    FetchContent_Declare(googletest
        URL https://github.com/google/googletest/releases/download/v1.15.2/googletest-1.15.2.tar.gz)
    FetchContent_MakeAvailable(googletest)
endif()
include(GoogleTest)
