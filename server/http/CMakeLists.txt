# serve_file(PATH TYPE FILE) builds a file into the program, to be served at PATH.
function(serve_file path type file)
    get_filename_component(file ${file} ABSOLUTE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    file(SIZE ${file} size)
    set(rows "${rows}    {\"${path}\", \"${type}\", (const unsigned char[]){${bytes}0}, ${size}},\n" PARENT_SCOPE)
endfunction()

set(rows "")
serve_file(/ "text/html; charset=utf-8" files/index.html)

file(CONFIGURE OUTPUT served_files.c @ONLY
    CONTENT "#include \"http/files.h\"\n\nconst kerf_served_file kerf_served_files[] = {\n@rows@    {0}};\n")
target_sources(kerf_server PRIVATE origins.c routes.c ${CMAKE_CURRENT_BINARY_DIR}/served_files.c)
