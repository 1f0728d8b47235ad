add_subdirectory(physics/golden)
if(CMAKE_CROSSCOMPILING)
    return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# The tests' own code takes far longer to optimise than to run.
add_compile_options(-O0)
if(KERF_SANITIZE MATCHES thread)
    add_compile_definitions(KERF_SEEKS_RACES)
endif()

# lld takes a third of the time, and least of all on one thread, since many tests link at once.
include(CheckLinkerFlag)
set(quick_linker -fuse-ld=lld LINKER:--threads=1)
check_linker_flag(C "${quick_linker}" KERF_HAS_LLD)
if(KERF_HAS_LLD)
    add_link_options(${quick_linker})
endif()

add_library(kerf_test_support INTERFACE)
target_include_directories(kerf_test_support INTERFACE .)
target_link_libraries(kerf_test_support INTERFACE kerf_physics_inner PkgConfig::cmocka)

# For support/disk.h.
add_library(kerf_test_disk INTERFACE)
target_link_options(kerf_test_disk INTERFACE LINKER:--wrap=write,--wrap=fdatasync,--wrap=fsync)

# kerf_test(NAME LIBRARY...) builds NAME_test.c. The test is named after its folder too, as in physics.cutting.split.
function(kerf_test name)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
    string(REPLACE "/" "." test "${folder}/${name}")
    add_executable(${test} ${name}_test.c)
    target_link_libraries(${test} PRIVATE kerf_test_support ${ARGN})
    add_test(NAME ${test} COMMAND ${test})
    set_tests_properties(${test} PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(physics)

if(TARGET kerf_server)
    add_subdirectory(clients/c)
    add_subdirectory(conformance)
    add_subdirectory(end_to_end)
    add_subdirectory(fuzz)
    add_subdirectory(packages)
    add_subdirectory(protocol)
    add_subdirectory(server)
    foreach(sdk web python csharp)
        if(KERF_SDK_TESTS AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/clients/${sdk}/CMakeLists.txt)
            add_subdirectory(clients/${sdk})
        endif()
    endforeach()
endif()
