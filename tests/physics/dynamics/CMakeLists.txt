kerf_test(continuous)
kerf_test(joints)
kerf_test(motion)
kerf_test(rest)

add_library(kerf_kernels_emulated STATIC ${PROJECT_SOURCE_DIR}/physics/dynamics/solver/kernels.c)
target_include_directories(kerf_kernels_emulated SYSTEM BEFORE PRIVATE emulated)
target_compile_definitions(kerf_kernels_emulated PRIVATE
    KERF_LANES_AVX512 KERF_KERNELS=kerf_kernels_emulated KERF_KERNELS_SIMD=KERF_SIMD_AVX512)
target_compile_options(kerf_kernels_emulated PRIVATE -O0 -Wno-psabi -fno-sanitize=all)
target_link_libraries(kerf_kernels_emulated PRIVATE kerf_physics_inner)
# Only the processor's own builds are linted.
set_target_properties(kerf_kernels_emulated PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
kerf_test(sixteen_lanes kerf_kernels_emulated)
