# Runs in cpack on the installed files, and makes of them what Debian's policy asks for.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()

set(here ${CMAKE_CURRENT_LIST_DIR})
set(runtime ${CPACK_TEMPORARY_DIRECTORY}/runtime)
set(development ${CPACK_TEMPORARY_DIRECTORY}/development)

function(kerf_run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Each package has its own copyright and changelog, so that either can be installed alone.
function(kerf_document root package)
    set(folder ${root}/usr/share/doc/${package})
    set(copyright "")
    foreach(name LICENSE THIRD-PARTY-NOTICES)
        if(EXISTS ${folder}/${name})
            file(READ ${folder}/${name} text)
            string(APPEND copyright "${text}\n")
            file(REMOVE ${folder}/${name})
        endif()
    endforeach()
    file(WRITE ${folder}/copyright "${copyright}")
    string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
    file(WRITE ${folder}/changelog "kerf (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
        "  * Release ${CPACK_PACKAGE_VERSION}.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
    kerf_run(gzip -9n ${folder}/changelog)
endfunction()

file(RENAME ${development}/usr/share/doc/kerf ${development}/usr/share/doc/libkerf-dev)
kerf_document(${development} libkerf-dev)
kerf_document(${runtime} kerf)

if(EXISTS ${runtime}/usr/share/man)
    kerf_run(gzip -9n ${runtime}/usr/share/man/man1/kerf.1)
    file(RENAME ${runtime}/usr/share/zsh/site-functions ${runtime}/usr/share/zsh/vendor-completions)
endif()

# The libraries go in their processor's folder, which is one step further from the headers.
if(CPACK_KERF_TRIPLET AND EXISTS ${development}/usr/lib/pkgconfig)
    file(GLOB pointers ${development}/usr/lib/pkgconfig/* ${development}/usr/lib/cmake/kerf/*)
    kerf_run(sed -i s,/[.][.]/include,/../../include, ${pointers})
    file(RENAME ${development}/usr/lib ${development}/libraries)
    file(MAKE_DIRECTORY ${development}/usr/lib)
    file(RENAME ${development}/libraries ${development}/usr/lib/${CPACK_KERF_TRIPLET})
endif()

file(GLOB_RECURSE archives ${development}/*.a)
kerf_run(strip --strip-debug --remove-section=.comment --remove-section=.note ${runtime}/usr/bin/kerf ${archives})
kerf_run(install -D ${here}/kerf.service ${runtime}/lib/systemd/system/kerf.service -m 644)
kerf_run(install -D ${here}/kerf.lintian ${runtime}/usr/share/lintian/overrides/kerf -m 644)
kerf_run(install -D ${here}/kerf.default ${runtime}/etc/default/kerf)
kerf_run(chmod -R u+w,go-w,a+rX ${runtime} ${development})
kerf_run(chmod 600 ${runtime}/etc/default/kerf)
