# Values, JSON, MessagePack and framing: all that a client needs.
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)
# The package was renamed in version 6.
pkg_search_module(msgpack REQUIRED IMPORTED_TARGET msgpack-c msgpack)

add_library(kerf_wire STATIC
    frames.c
    json_check.c
    json_decode.c
    msgpack_decode.c
    number.c
    utf8.c
    value.c
    writer.c)
target_include_directories(kerf_wire PUBLIC ..)
target_link_libraries(kerf_wire PUBLIC kerf_physics_inner PRIVATE PkgConfig::cjson PkgConfig::msgpack)
