# Writes NAME_sources.c, one of the tables of sources.h, in the current build folder.
function(embed_sources name)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  add_custom_command(OUTPUT ${name}_sources.c
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DROOT=${snug_SOURCE_DIR} -DNAME=${name} -DOUTPUT=${name}_sources.c
            -P ${script}
    DEPENDS ${ARGN} ${script}
    COMMENT "Writing ${name}_sources.c"
    VERBATIM)
endfunction()

# `snug compile` carries the runtime's sources, so that it works from anywhere.
function(embed_runtime_sources)
  file(GLOB_RECURSE shipped_sources CONFIGURE_DEPENDS
    ${snug_SOURCE_DIR}/include/snug/*.h
    ${snug_SOURCE_DIR}/src/base/*
    ${snug_SOURCE_DIR}/src/memory/*
    ${snug_SOURCE_DIR}/src/kernels/*
    ${snug_SOURCE_DIR}/src/backends/*
    ${snug_SOURCE_DIR}/src/runtime/*
    ${snug_SOURCE_DIR}/src/sharing/*)
  list(FILTER shipped_sources EXCLUDE REGEX "/load_shared[.]c$|/src/backends/([^/]*/)?[^/]*$")
  embed_sources(embedded ${shipped_sources})
endfunction()
