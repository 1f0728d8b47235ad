# Bundles the viewer, and sets `served_files` to the C source that holds it. If its tools are missing, says so instead.
set(viewer ${CMAKE_CURRENT_LIST_DIR})
set(without "so kerf serve will show a plain page in place of the viewer. To build so on purpose: make VIEWER=OFF")
find_program(KERF_NODE NAMES node nodejs)
find_program(KERF_NPM npm)
if(NOT KERF_NODE OR NOT KERF_NPM)
    message(WARNING "Node.js 18 and npm were not found, ${without}")
    return()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${viewer}/../package-lock.json)
execute_process(COMMAND ${viewer}/../install RESULT_VARIABLE failed)
if(failed)
    message(WARNING "npm could not install the packages of clients/web, ${without}")
    return()
endif()

# Any C program will do to try the toolchain.
file(CONFIGURE OUTPUT wasm_trial.c CONTENT "#include <stdlib.h>\nint main(void) { return !malloc(1); }\n")
execute_process(COMMAND clang --target=wasm32-wasi wasm_trial.c -o wasm_trial.wasm
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
if(failed)
    message(WARNING "clang can't build wasm, so the viewer will not predict walking. `scripts/install web` gets the tools.")
else()
    set(wasm ${PROJECT_BINARY_DIR}/wasm/kerf_predict.wasm)
    set(wasm_target kerf_predict_wasm)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${viewer}/src/* ${viewer}/../src/*)
set(viewer_notices ${CMAKE_CURRENT_BINARY_DIR}/viewer/licenses.txt)
set(served_files ${CMAKE_CURRENT_BINARY_DIR}/viewer/served_files.c)
add_custom_command(OUTPUT ${served_files}
    COMMAND ${KERF_NODE} ${viewer}/bundle.mjs ${CMAKE_CURRENT_BINARY_DIR}/viewer ${wasm}
    DEPENDS ${sources} ${viewer}/bundle.mjs ${viewer}/../package-lock.json ${wasm} ${wasm_target}
    COMMENT "Bundling the viewer" VERBATIM)
