# It needs no cmocka, so that it also builds for other processors.
add_executable(physics.golden golden.c)
target_include_directories(physics.golden PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(physics.golden PRIVATE kerf_physics_inner)
if(KERF_SANITIZE)
    target_compile_options(physics.golden PRIVATE -O0)
endif()
add_test(NAME physics.golden COMMAND physics.golden save ${PROJECT_BINARY_DIR}/golden.save)
