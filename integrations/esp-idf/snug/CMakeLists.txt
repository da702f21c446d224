include(${CMAKE_CURRENT_LIST_DIR}/../../../cmake/SnugRuntime.cmake)
list(FILTER snug_sources INCLUDE REGEX "[.]c$") # the assembly is all for Arm
idf_component_register(SRCS ${snug_sources} INCLUDE_DIRS ${snug_root}/include PRIV_INCLUDE_DIRS ${snug_root}/src)
target_compile_options(${COMPONENT_LIB} PRIVATE ${snug_compile_options})
target_link_libraries(${COMPONENT_LIB} PRIVATE m) # the linux target does not add it
