cmake_minimum_required(VERSION 3.22)
project(kerf VERSION 0.1.0 LANGUAGES C DESCRIPTION "A deterministic physics server for games")

option(KERF_PHYSICS_ONLY "Build the physics library alone, which needs only the C library and threads" OFF)
option(KERF_VIEWER "Build the browser viewer into the program, which needs npm" OFF)
option(KERF_TESTS "Build the tests" OFF)
option(KERF_SDK_TESTS "With KERF_TESTS, test the TypeScript, Python and C# SDKs too" OFF)
option(KERF_BENCHMARKS "Build the benchmarks" OFF)
option(KERF_WERROR "Treat warnings as errors" OFF)
set(KERF_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/compiler.cmake)
include(cmake/find_library.cmake)

add_subdirectory(physics)
add_subdirectory(clients/predict)

if(NOT KERF_PHYSICS_ONLY)
    find_package(PkgConfig REQUIRED)
    add_subdirectory(protocol)
    add_subdirectory(clients/c)
    add_subdirectory(server)
endif()

if(KERF_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(KERF_BENCHMARKS AND NOT KERF_PHYSICS_ONLY)
    enable_language(CXX) # for the other engines
    add_subdirectory(tests/benchmarks)
endif()
