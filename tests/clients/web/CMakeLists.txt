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

find_program(KERF_CHROMIUM NAMES chromium chromium-browser google-chrome)
if(NOT KERF_VIEWER OR NOT KERF_CHROMIUM)
    message(WARNING "The viewer is not tested: that needs KERF_VIEWER, and chromium on the PATH")
    return()
endif()

file(GLOB tests CONFIGURE_DEPENDS ${web}/viewer/test/*.test.mjs)
foreach(file ${tests})
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME clients.web.viewer.${name} COMMAND ${KERF_NODE} ${file})
    # They are the longest, and mostly wait, so they start first.
    set_tests_properties(clients.web.viewer.${name} PROPERTIES TIMEOUT 600 COST 100
        ENVIRONMENT "KERF_PROGRAM=$<TARGET_FILE:kerf_program>;KERF_CHROMIUM=${KERF_CHROMIUM}")
endforeach()
