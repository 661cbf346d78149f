# A project of its own, which uses the installed plugin. docs/guide/installation.md has the commands.
cmake_minimum_required(VERSION 3.22...3.31)
project(PolarExample LANGUAGES CXX)

find_package(OpenMMPolar 0.1 REQUIRED)
add_executable(simulate Simulate.cpp)
target_link_libraries(simulate PRIVATE OpenMMPolar::OpenMMPolar)
