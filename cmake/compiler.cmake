# The language, warnings and floating-point rules of every target. Under another project, they hold for Kerf's folder alone.
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_UNITY_BUILD OFF) # files share the names of their static functions
if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    message(FATAL_ERROR "Kerf needs gcc or clang, not ${CMAKE_C_COMPILER_ID}")
endif()

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    add_compile_options(-Wall -Wextra -Wshadow -Wvla
        "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wconversion;-Wstrict-prototypes;-Wmissing-prototypes>")
    if(KERF_WERROR)
        add_compile_options(-Werror)
    endif()
else()
    # A game's warnings are for its own code, and its own math/vector.h must not stand in for ours.
    add_compile_options(-w)
    get_directory_property(inherited_folders INCLUDE_DIRECTORIES)
    include_directories(SYSTEM ${inherited_folders})
endif()

# The libraries are static, but fit into a game's shared library, which then exports none of their names.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    if(KERF_EXPORT_SYMBOLS)
        set(CMAKE_C_VISIBILITY_PRESET default)
    else()
        set(CMAKE_C_VISIBILITY_PRESET hidden)
    endif()
endif()

# Fused or reordered arithmetic would change results from one machine to the next. Link-time optimisation would let a
# game's flags at our code. As one group, none is dropped for repeating an option of the game's.
add_compile_options("SHELL:-fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # Where gcc 12 vectorises (double)(float)x, it drops the rounding. The kernels are written in lanes, and don't need it.
    add_compile_options("SHELL:-fno-tree-loop-vectorize -fno-tree-slp-vectorize -fno-single-precision-constant")
endif()

if(KERF_SANITIZE)
    add_compile_options(-fsanitize=${KERF_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -UNDEBUG
        $<IF:$<CONFIG:Debug>,-g,-g1>)
    add_compile_definitions(KERF_SANITIZED)
    add_link_options(-fsanitize=${KERF_SANITIZE})
endif()
