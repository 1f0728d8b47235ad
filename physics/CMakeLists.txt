add_library(kerf_physics STATIC
    base/arena.c
    base/array.c
    base/bytes.c
    base/error.c
    base/material.c
    base/memory.c
    base/sort.c
    math/float_mode.c
    math/matrix.c)
add_library(kerf::physics ALIAS kerf_physics)
target_include_directories(kerf_physics PUBLIC include PRIVATE .)
target_link_libraries(kerf_physics PUBLIC m)

add_subdirectory(geometry)
add_subdirectory(cutting)

# The library with its inner headers, for the rest of the project: base/ and math/ serve every layer.
add_library(kerf_physics_inner INTERFACE)
target_include_directories(kerf_physics_inner INTERFACE .)
target_link_libraries(kerf_physics_inner INTERFACE kerf_physics)
