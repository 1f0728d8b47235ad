# The first Python that has all that the tests need, which may not be the first on PATH.
set(needs "numpy, msgpack, pytest, jsonschema, build, setuptools, pip")
foreach(candidate ${KERF_PYTHON} python3 /usr/bin/python3)
    execute_process(COMMAND ${candidate} -c "import sys, ${needs}; sys.exit(sys.version_info < (3, 11))"
        RESULT_VARIABLE lacking OUTPUT_QUIET ERROR_QUIET)
    if(lacking EQUAL 0)
        set(kerf_python ${candidate})
        break()
    endif()
endforeach()
if(NOT kerf_python)
    set(severity WARNING)
    if(KERF_WERROR)
        set(severity FATAL_ERROR)
    endif()
    message(${severity} "The Python package is not tested: that needs Python 3.11 with ${needs}. "
        "-DKERF_PYTHON=PATH names one.")
    return()
endif()

foreach(name analysis connection decoder following package room schema)
    add_test(NAME clients.python.${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${kerf_python} -B -m pytest -q -p no:cacheprovider test_${name}.py)
    set_tests_properties(clients.python.${name} PROPERTIES TIMEOUT 600
        ENVIRONMENT "KERF_PROGRAM=$<TARGET_FILE:kerf_program>;PYTHONPATH=${PROJECT_SOURCE_DIR}/clients/python/src")
endforeach()

# tests/manual needs the same Python.
add_test(NAME manual WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/manual
    COMMAND ${kerf_python} -B -m pytest -q -p no:cacheprovider)
set_tests_properties(manual PROPERTIES TIMEOUT 600
    ENVIRONMENT "KERF_PROGRAM=$<TARGET_FILE:kerf_program>;PYTHONPATH=${PROJECT_SOURCE_DIR}/clients/python/src")
