# The TypeScript SDK's tests lie in its package, whose dependencies they share.
find_program(KERF_NODE NAMES node nodejs REQUIRED)
set(web ${PROJECT_SOURCE_DIR}/clients/web)
set(wasm ${PROJECT_BINARY_DIR}/wasm/kerf_predict.wasm)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${web}/src/*.ts)
add_custom_command(OUTPUT ${web}/dist/kerf_predict.wasm
    COMMAND ${web}/build ${wasm}
    DEPENDS ${sources} ${web}/package-lock.json ${web}/tsconfig.json ${web}/tsconfig.base.json kerf_predict_wasm ${wasm}
    COMMENT "Building the TypeScript SDK")
add_custom_target(kerf_web_sdk ALL DEPENDS ${web}/dist/kerf_predict.wasm)

file(GLOB tests CONFIGURE_DEPENDS ${web}/test/*.test.mjs)
foreach(file ${tests})
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME clients.web.${name} COMMAND ${KERF_NODE} ${file})
    set_tests_properties(clients.web.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT KERF_PROGRAM=$<TARGET_FILE:kerf_program>)
endforeach()
