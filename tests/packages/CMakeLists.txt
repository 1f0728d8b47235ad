# These install and package the build that they are in, so it must be one that a game could link.
find_program(KERF_PYTHON3 python3)
if(KERF_SANITIZE OR CMAKE_C_FLAGS MATCHES "sanitize" OR NOT KERF_INSTALL OR NOT KERF_PYTHON3)
    return()
endif()

set(names fetch libraries program)
if(KERF_DPKG_QUERY)
    list(APPEND names debian)
endif()
foreach(name ${names})
    add_test(NAME packages.${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${KERF_PYTHON3} -B -m unittest test_${name})
    set_tests_properties(packages.${name} PROPERTIES TIMEOUT 1800
        ENVIRONMENT "KERF_BUILD=${PROJECT_BINARY_DIR};KERF_CC=${CMAKE_C_COMPILER}")
endforeach()
# Both write the manifest of the runtime component.
set_tests_properties(packages.program PROPERTIES RESOURCE_LOCK manifest)
if(KERF_DPKG_QUERY)
    set_tests_properties(packages.debian PROPERTIES RESOURCE_LOCK manifest)
endif()
