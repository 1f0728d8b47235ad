# Runs while installing, and writes the files that the program itself prints: the man page, completion, schemas and scenes.
# It is given the command in KERF_RUN, and the folders in KERF_MANDIR and KERF_DATADIR.

function(kerf_ask result)
    execute_process(COMMAND ${KERF_RUN} ${ARGN} OUTPUT_VARIABLE text RESULT_VARIABLE failed)
    if(failed)
        message(FATAL_ERROR "Could not run ${KERF_RUN}: ${failed}")
    endif()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Writes in place, so that installing as root leaves nothing of root's in the build.
function(kerf_print_to path)
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
    cmake_path(ABSOLUTE_PATH path) # the prefix may be relative too
    cmake_path(GET path PARENT_PATH folder)
    kerf_ask(text ${ARGN})
    message(STATUS "Installing: $ENV{DESTDIR}${path}")
    file(INSTALL DESTINATION "${folder}" TYPE DIRECTORY FILES "")
    file(WRITE "$ENV{DESTDIR}${path}" "${text}")
    file(CHMOD "$ENV{DESTDIR}${path}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${path}" PARENT_SCOPE)
endfunction()

kerf_print_to(${KERF_MANDIR}/man1/kerf.1 manual)
kerf_print_to(${KERF_DATADIR}/bash-completion/completions/kerf completion bash)
kerf_print_to(${KERF_DATADIR}/zsh/site-functions/_kerf completion zsh)
kerf_print_to(${KERF_DATADIR}/fish/vendor_completions.d/kerf.fish completion fish)
foreach(kind scene client server)
    kerf_print_to(${KERF_DATADIR}/kerf/${kind}.schema.json schema ${kind})
endforeach()

kerf_ask(scenes scenes)
string(REGEX REPLACE " [^\n]*\n" ";" scenes "${scenes}")
foreach(scene ${scenes})
    kerf_print_to(${KERF_DATADIR}/kerf/scenes/${scene}.json scenes ${scene})
endforeach()
