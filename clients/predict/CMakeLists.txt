add_library(kerf_predict STATIC predictor.c surroundings.c)
target_include_directories(kerf_predict PUBLIC include ..)
target_link_libraries(kerf_predict PUBLIC kerf_physics_inner)
kerf_publish(predict)

# For other languages it stands alone, with a copy of the few layers of physics that it needs. None of this is built
# unless it is asked for.
get_target_property(physics kerf_physics SOURCES)
list(TRANSFORM physics PREPEND ${PROJECT_SOURCE_DIR}/physics/ REGEX "^[^/$]")
list(FILTER physics INCLUDE REGEX "/physics/((base|math|geometry|collision|character)/[a-z_]+|queries/cast)\\.c$")
set(kind STATIC)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
    set(kind OBJECT) # an archive would need llvm-ar, which clang's package does not bring
endif()
add_library(kerf_predict_inner ${kind} EXCLUDE_FROM_ALL surroundings.c ${physics})
target_include_directories(kerf_predict_inner PUBLIC include ${PROJECT_SOURCE_DIR}/physics
    ${PROJECT_SOURCE_DIR}/physics/include)
target_compile_options(kerf_predict_inner PRIVATE -Os -ffunction-sections)
target_link_libraries(kerf_predict_inner PUBLIC m)
set_target_properties(kerf_predict_inner PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
    set(library kerf_predict_module)
    add_executable(${library} EXCLUDE_FROM_ALL predictor.c)
    file(STRINGS include/kerf/predict.h exports REGEX "^[a-z].*kerf_predict[a-z_]+\\(")
    list(TRANSFORM exports REPLACE ".*(kerf_predict[a-z_]+)\\(.*" "\\1")
    list(APPEND exports malloc free)
    list(TRANSFORM exports PREPEND LINKER:--export=)
    target_link_options(${library} PRIVATE -mexec-model=reactor LINKER:--strip-all ${exports})
    set_target_properties(${library} PROPERTIES SUFFIX .wasm)
else()
    set(library kerf_predict_shared)
    add_library(${library} SHARED EXCLUDE_FROM_ALL predictor.c)
    set_target_properties(kerf_predict_inner PROPERTIES C_VISIBILITY_PRESET hidden)
    set_target_properties(${library} PROPERTIES C_VISIBILITY_PRESET default WINDOWS_EXPORT_ALL_SYMBOLS ON)
    if(CMAKE_SYSTEM_NAME MATCHES "Linux|Android")
        target_link_options(${library} PRIVATE LINKER:--gc-sections)
        if(NOT KERF_SANITIZE)
            target_link_options(${library} PRIVATE LINKER:--no-undefined)
        endif()
    endif()

    add_custom_target(kerf_predict_wasm
        COMMAND ${CMAKE_COMMAND} -E env CMAKE_GENERATOR=${CMAKE_GENERATOR}
            ${CMAKE_CURRENT_SOURCE_DIR}/build-wasm ${PROJECT_BINARY_DIR}/wasm
        BYPRODUCTS ${PROJECT_BINARY_DIR}/wasm/kerf_predict.wasm VERBATIM)
endif()
target_link_libraries(${library} PRIVATE kerf_predict_inner)
set_target_properties(${library} PROPERTIES OUTPUT_NAME kerf_predict EXPORT_COMPILE_COMMANDS OFF
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
