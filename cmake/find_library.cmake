# kerf_find_library(NAME HEADER LIBRARY...) makes the target Found::NAME from a header and the first library that exists.
# It is for packages whose pkg-config files can't be relied on: Debian 13's for msgpack-c names a folder that isn't there.
function(kerf_find_library name header)
    find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
    find_library(${name}_LIBRARY NAMES ${ARGN} REQUIRED)
    add_library(Found::${name} UNKNOWN IMPORTED)
    set_target_properties(Found::${name} PROPERTIES
        IMPORTED_LOCATION ${${name}_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()
