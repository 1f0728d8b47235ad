add_subdirectory(import)
add_subdirectory(wire)

kerf_test(docs kerf_protocol)
target_compile_definitions(protocol.docs PRIVATE DOCS_FOLDER="${PROJECT_SOURCE_DIR}/docs")
kerf_test(scene kerf_server)
