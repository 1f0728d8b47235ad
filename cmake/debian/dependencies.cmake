# Runs in cpack, and adds the dependencies that dpkg-shlibdeps can't see. Their names differ from one Debian or Ubuntu to
# the next, so it asks which packages own the files.

function(kerf_owners result)
    # dpkg may know a file of /usr/lib as one of /lib.
    list(TRANSFORM ARGN REPLACE "^(/usr)?/lib" "*/lib" OUTPUT_VARIABLE patterns)
    execute_process(COMMAND dpkg-query --search ${patterns} OUTPUT_VARIABLE owners RESULT_VARIABLE failed)
    if(failed)
        message(FATAL_ERROR "Kerf was built with a library that is in no Debian package, so its own can't depend on it")
    endif()
    string(REGEX REPLACE "[:,][^\n]*\n" ";" owners "${owners}")
    set(${result} ${owners} PARENT_SCOPE)
endfunction()

if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()

# Since libwebsockets 4.1, its tie to libuv is a plug-in, which it loads as a server starts.
cmake_path(REPLACE_FILENAME CPACK_KERF_WEBSOCKETS libwebsockets-evlib_uv.so OUTPUT_VARIABLE plug_in)
if(EXISTS ${plug_in})
    kerf_owners(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS ${plug_in})
endif()

kerf_owners(needs ${CPACK_KERF_LIBRARIES})
list(APPEND needs ${CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS})
list(REMOVE_DUPLICATES needs)
list(SORT needs)
string(JOIN ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "libc6-dev | libc-dev" ${needs})
