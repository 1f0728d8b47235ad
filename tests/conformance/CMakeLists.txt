kerf_test(vectors kerf_client kerf_server)
target_sources(conformance.vectors PRIVATE refused.c simulated.c staged.c studio.c)
target_include_directories(conformance.vectors PRIVATE ${PROJECT_SOURCE_DIR}/clients)
target_compile_definitions(conformance.vectors PRIVATE VECTORS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/vectors")
