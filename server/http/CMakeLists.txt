# The routes, and the files that are built into the program: the viewer's, or else one plain page.
target_sources(kerf_server PRIVATE origins.c routes.c)

if(KERF_VIEWER)
    include(${PROJECT_SOURCE_DIR}/clients/web/viewer/bundle.cmake)
endif()

if(NOT served_files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS files/index.html)
    file(READ files/index.html hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    set(served_files ${CMAKE_CURRENT_BINARY_DIR}/plain_page.c)
    file(CONFIGURE OUTPUT ${served_files} @ONLY CONTENT [[
#include "http/files.h"

static const unsigned char page[] = {@bytes@};
const kerf_served_file kerf_served_files[] = {{"/", "text/html; charset=utf-8", .plain = {page, sizeof page}}, {0}};
]])
endif()

# A library of this folder, since only here is it known how its source is made.
add_library(kerf_served_files STATIC ${served_files})
target_include_directories(kerf_served_files PRIVATE ..)
target_link_libraries(kerf_server PRIVATE kerf_served_files)
