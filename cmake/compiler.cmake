# The language, warnings and floating-point rules of every target.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wshadow -Wvla
    "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wconversion;-Wstrict-prototypes;-Wmissing-prototypes>")
if(KERF_WERROR)
    add_compile_options(-Werror)
endif()

# Fused or reordered arithmetic would change results from one machine to the next.
add_compile_options(-ffp-contract=off -fno-fast-math -fno-math-errno)
# Where gcc 12 vectorises (double)(float)x, it drops the rounding. The kernels are written in lanes, and don't need it.
add_compile_options($<$<COMPILE_LANG_AND_ID:C,GNU>:-fno-tree-vectorize>)

if(KERF_SANITIZE)
    add_compile_options(-fsanitize=${KERF_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g -UNDEBUG)
    add_compile_definitions(KERF_SANITIZED)
    add_link_options(-fsanitize=${KERF_SANITIZE})
endif()
