kerf_test(continuous)
kerf_test(joints)
kerf_test(motion)
kerf_test(pair_list)
kerf_test(plain_joints)
kerf_test(rest)

# Builds a solver's AVX-512 kernels with emulated instructions.
function(kerf_emulated_kernels name source)
    add_library(${name} STATIC ${PROJECT_SOURCE_DIR}/physics/${source})
    target_include_directories(${name} SYSTEM BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/tests/physics/dynamics/emulated)
    target_compile_definitions(${name} PRIVATE
        KERF_LANES_AVX512 KERF_KERNELS=${name} KERF_KERNELS_SIMD=KERF_SIMD_AVX512)
    target_compile_options(${name} PRIVATE -O0 -Wno-psabi -fno-sanitize=all)
    target_link_libraries(${name} PRIVATE kerf_physics_inner)
    # Only the processor's own builds are linted.
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

kerf_emulated_kernels(kerf_kernels_emulated dynamics/solver/kernels.c)
kerf_test(sixteen_lanes kerf_kernels_emulated)
