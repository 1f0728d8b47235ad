# Values, JSON, MessagePack and framing: all that a client needs.
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)
# The library was renamed in version 6.
kerf_find_library(msgpack msgpack.h msgpack-c msgpackc)

add_library(kerf_wire STATIC
    frames.c
    json_check.c
    json_decode.c
    msgpack_decode.c
    number.c
    route.c
    skim.c
    utf8.c
    value.c
    writer.c)
target_include_directories(kerf_wire PUBLIC ..)
target_link_libraries(kerf_wire PUBLIC kerf_physics_inner PRIVATE PkgConfig::cjson Found::msgpack)
