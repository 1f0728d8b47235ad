kerf_find_library(hiredis hiredis/hiredis.h hiredis)

# The directory's script is built into the program.
set(script "")
foreach(part records quarantine placement heartbeat requests)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/${part}.lua)
    file(READ scripts/${part}.lua hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND script "${bytes}")
endforeach()
file(CONFIGURE OUTPUT script.c @ONLY CONTENT [[
#include "fleet/link.h"

const char kerf_directory_script[] = {@script@ 0};
]])

target_sources(kerf_server PRIVATE
    address.c
    arrival.c
    departure.c
    errands.c
    fence.c
    fleet.c
    heartbeat.c
    liaison.c
    link.c
    listing.c
    peers.c
    ${CMAKE_CURRENT_BINARY_DIR}/script.c)
target_link_libraries(kerf_server PRIVATE ${hiredis_LIBRARY})
target_include_directories(kerf_server SYSTEM PRIVATE ${hiredis_INCLUDE_DIR})
