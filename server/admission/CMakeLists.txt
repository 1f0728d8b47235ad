pkg_check_modules(libcrypto REQUIRED IMPORTED_TARGET GLOBAL libcrypto)

target_sources(kerf_server PRIVATE admission.c base64url.c secret.c token.c)
target_link_libraries(kerf_server PUBLIC PkgConfig::libcrypto)
