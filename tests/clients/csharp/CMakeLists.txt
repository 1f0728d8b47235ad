set(dotnet ${PROJECT_SOURCE_DIR}/clients/csharp/dotnet)
set(artifacts ${CMAKE_CURRENT_BINARY_DIR}/artifacts)
set(settings KERF_PROGRAM=$<TARGET_FILE:kerf_program> KERF_VECTORS=${PROJECT_SOURCE_DIR}/tests/conformance/vectors)

# The linter runs the analysers. The native library is left out, so that a test can find it missing.
add_test(NAME clients.csharp.build COMMAND ${dotnet} build ${CMAKE_CURRENT_SOURCE_DIR} --configuration Release
    --artifacts-path ${artifacts} --verbosity quiet -p:RunAnalyzers=false -p:KerfBuild=none)
set_tests_properties(clients.csharp.build PROPERTIES FIXTURES_SETUP csharp TIMEOUT 900)

# csharp_test(NAME [COMMAND...]) runs the class NameTests, unless it is given a command.
function(csharp_test name)
    if(NOT ARGN)
        set(ARGN ${dotnet} ${artifacts}/bin/Kerf.Tests/release/Kerf.Tests.dll ${name})
    endif()
    add_test(NAME clients.csharp.${name} COMMAND ${ARGN})
    set_tests_properties(clients.csharp.${name} PROPERTIES FIXTURES_REQUIRED csharp ENVIRONMENT "${settings}" TIMEOUT 600)
endfunction()

foreach(name axes conformance following live playback session timing unity values)
    csharp_test(${name})
endforeach()

# .NET can't load a library that was built with a sanitizer.
if(NOT KERF_SANITIZE)
    add_custom_target(clients.csharp.native ALL)
    add_dependencies(clients.csharp.native kerf_predict_shared)
    csharp_test(package ${CMAKE_CURRENT_SOURCE_DIR}/package $<TARGET_FILE:kerf_program> ${PROJECT_BINARY_DIR} ${artifacts})
    list(APPEND settings LD_LIBRARY_PATH=${PROJECT_BINARY_DIR})
    csharp_test(garbage)
    csharp_test(prediction)
endif()
