# Writes NAME_sources.c, one of the tables of sources.h, in the current build folder.
function(embed_sources name)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake")
  # The list is too long for a command line on Windows.
  set(list "${CMAKE_CURRENT_BINARY_DIR}/${name}_sources.txt")
  file(GENERATE OUTPUT "${list}" CONTENT "${ARGN}")
  add_custom_command(OUTPUT ${name}_sources.c
    COMMAND "${CMAKE_COMMAND}" "-DLIST=${list}" "-DROOT=${snug_root}" -DNAME=${name} -DOUTPUT=${name}_sources.c
            -P "${script}"
    DEPENDS ${ARGN} "${list}" "${script}"
    COMMENT "Writing ${name}_sources.c"
    VERBATIM)
endfunction()

# `snug compile` carries the runtime's sources, so that it works from anywhere.
function(embed_runtime_sources)
  file(GLOB_RECURSE shipped_sources CONFIGURE_DEPENDS
    "${snug_root}/include/snug/*.h"
    "${snug_root}/src/base/*"
    "${snug_root}/src/memory/*"
    "${snug_root}/src/kernels/*"
    "${snug_root}/src/backends/*"
    "${snug_root}/src/runtime/*"
    "${snug_root}/src/sharing/*")
  list(FILTER shipped_sources EXCLUDE REGEX "/load_shared[.]c$|/src/backends/([^/]*/)?[^/]*$")
  embed_sources(embedded ${shipped_sources})
endfunction()
