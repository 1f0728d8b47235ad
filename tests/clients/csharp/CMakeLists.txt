set(dotnet ${PROJECT_SOURCE_DIR}/clients/csharp/dotnet)
set(artifacts ${CMAKE_CURRENT_BINARY_DIR}/artifacts)
set(settings KERF_PROGRAM=$<TARGET_FILE:kerf_program> KERF_VECTORS=${PROJECT_SOURCE_DIR}/tests/conformance/vectors)

# The linter runs the analysers.
add_test(NAME clients.csharp.build COMMAND ${dotnet} build ${CMAKE_CURRENT_SOURCE_DIR} --configuration Release
         --artifacts-path ${artifacts} --verbosity quiet -p:RunAnalyzers=false)
set_tests_properties(clients.csharp.build PROPERTIES FIXTURES_SETUP csharp TIMEOUT 900)

foreach(suite axes conformance live session timing unity values)
    add_test(NAME clients.csharp.${suite} COMMAND ${dotnet} ${artifacts}/bin/Kerf.Tests/release/Kerf.Tests.dll ${suite})
    set_tests_properties(clients.csharp.${suite} PROPERTIES FIXTURES_REQUIRED csharp ENVIRONMENT "${settings}" TIMEOUT 600)
endforeach()
