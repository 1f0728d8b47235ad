add_library(kerf_physics STATIC
    base/arena.c
    base/array.c
    base/bytes.c
    base/error.c
    base/fields.c
    base/material.c
    base/memory.c
    base/pool.c
    base/queue.c
    base/records.c
    base/shared.c
    base/sort.c
    base/version.c
    collision/box_tree.c
    collision/closest.c
    collision/collider.c
    collision/contact.c
    collision/patch.c
    collision/seams.c
    collision/separation.c
    collision/sweep.c
    collision/triangle.c
    dynamics/body.c
    dynamics/broad_phase.c
    dynamics/colors.c
    dynamics/copy.c
    dynamics/dynamics.c
    dynamics/islands.c
    dynamics/joints/joint_list.c
    dynamics/joints/joint_solver.c
    dynamics/joints/plain.c
    dynamics/joints/rows.c
    dynamics/narrow_phase.c
    dynamics/pair.c
    dynamics/pair_list.c
    dynamics/roster.c
    dynamics/sleep.c
    dynamics/solver/batch.c
    dynamics/solver/bounce.c
    dynamics/solver/continuous.c
    dynamics/solver/drivers.c
    dynamics/solver/impact.c
    dynamics/solver/simd.c
    dynamics/solver/substeps.c
    dynamics/survey.c
    world/blows.c
    world/bodies.c
    world/checkpoint.c
    world/clock.c
    world/debris.c
    world/directory.c
    world/events.c
    world/extensions.c
    world/pair_store.c
    world/restore.c
    world/save.c
    world/save_format.c
    world/step.c
    world/world.c
    math/angles.c
    math/float_mode.c
    math/matrix.c)
kerf_publish(physics)
target_include_directories(kerf_physics PUBLIC include PRIVATE .)
target_link_libraries(kerf_physics PUBLIC m)

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
    find_package(Threads REQUIRED)
    target_link_libraries(kerf_physics PUBLIC Threads::Threads)
endif()

# The solvers' kernels are compiled once for each instruction set, and picked at run time.
function(kerf_kernel_set name source path)
    string(TOUPPER ${path} upper)
    add_library(${name}_${path} OBJECT ${source})
    target_include_directories(${name}_${path} PRIVATE include .)
    target_compile_definitions(${name}_${path} PRIVATE
        KERF_LANES_${upper} KERF_KERNELS=${name}_${path} KERF_KERNELS_SIMD=KERF_SIMD_${upper})
    target_compile_options(${name}_${path} PRIVATE ${ARGN})
    target_sources(kerf_physics PRIVATE $<TARGET_OBJECTS:${name}_${path}>)
endfunction()

function(kerf_kernels)
    kerf_kernel_set(kerf_kernels dynamics/solver/kernels.c ${ARGN})
    kerf_kernel_set(kerf_soft_kernels soft/solver/kernels.c ${ARGN})
    kerf_kernel_set(kerf_swarm ballistics/swarm.c ${ARGN})
endfunction()

kerf_kernels(scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    kerf_kernels(sse2)
    kerf_kernels(avx2 -mavx2)
    kerf_kernels(avx512 -mavx512f)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    kerf_kernels(neon)
endif()

add_subdirectory(geometry)
add_subdirectory(cutting)
add_subdirectory(cuts)
add_subdirectory(history)
add_subdirectory(joints)
add_subdirectory(queries)
add_subdirectory(character)
add_subdirectory(vehicles)
add_subdirectory(ballistics)
add_subdirectory(soft)

# The library with its inner headers, for the rest of the project: base/ and math/ serve every layer.
add_library(kerf_physics_inner INTERFACE)
target_include_directories(kerf_physics_inner INTERFACE .)
target_link_libraries(kerf_physics_inner INTERFACE kerf_physics)
