# `cpack` makes two Debian packages: kerf, of the component `runtime`, and libkerf-dev, of `development`.
find_program(KERF_DPKG_QUERY dpkg-query)
if(NOT KERF_DPKG_QUERY)
    return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME kerf)
set(CPACK_PACKAGE_VERSION ${KERF_VERSION})
set(CPACK_PACKAGE_CONTACT "The Kerf authors <kerf@example.invalid>" CACHE STRING "The maintainer of the Debian packages")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "deterministic physics server for games")
set(CPACK_STRIP_FILES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/policy.cmake)
set(CPACK_KERF_LIBRARIES ${all_foreign})
set(CPACK_KERF_TRIPLET ${CMAKE_LIBRARY_ARCHITECTURE})
set(CPACK_KERF_WEBSOCKETS ${websockets_LIBRARY})

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME kerf)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION net)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS libkerf-dev)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION [[
Kerf simulates rigid bodies, soft bodies and projectiles, cuts any of them,
and streams the result to games. Its recordings replay bit for bit.

This package holds the program with its viewer and scenes, the manual, and a
systemd service, which is not started until you enable it.]])

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libkerf-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SUGGESTS kerf)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION [[
Kerf simulates rigid bodies, soft bodies and projectiles, cuts any of them,
and streams the result to games. Its recordings replay bit for bit.

This package holds the physics, prediction, client and server as static
libraries, with their headers, a CMake package and pkg-config files.]])

include(CPack)
