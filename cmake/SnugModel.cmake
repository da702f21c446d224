# snug_add_model(<target> <model.tflite> [NAME <name>] [TARGET <snug target>] [OPTIONS <flags of snug compile>...])
#
# Compiles the model during the build, adds NAME.c to the target, lets it include NAME.h, and links snug::snug.
# The kernels come from that library, so any number of compiled and loaded models share one copy of them.
include_guard(GLOBAL)
cmake_policy(VERSION 3.18...3.25)

set(SNUG_EXECUTABLE "" CACHE STRING "The snug command for snug_add_model; by default the one of this copy of Snug")

# Builds the command for this machine, whatever toolchain the project has.
function(_snug_build_host_command source result)
  set(folder "${CMAKE_BINARY_DIR}/snug_host")
  set(${result} "${folder}/snug" PARENT_SCOPE)
  if(TARGET snug_host_command)
    return()
  endif()
  set(host_cmake "${CMAKE_COMMAND}" -E env --unset=CC --unset=CFLAGS --unset=LDFLAGS --unset=CMAKE_TOOLCHAIN_FILE
    "${CMAKE_COMMAND}")
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  include(ExternalProject)
  ExternalProject_Add(snug_host_command
    SOURCE_DIR "${source}"
    BINARY_DIR "${folder}"
    PREFIX "${folder}_steps"
    CONFIGURE_COMMAND ${host_cmake} -S "${source}/tools/standalone" -B "${folder}" -G "${CMAKE_GENERATOR}"
      "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" -DCMAKE_C_FLAGS=-O1
    BUILD_COMMAND ${host_cmake} --build "${folder}" --parallel ${cores}
    BUILD_ALWAYS ON
    BUILD_BYPRODUCTS "${folder}/snug"
    INSTALL_COMMAND "")
endfunction()

# A compiled model holds the kernels' private structs, so the command must be of the runtime's own version.
function(_snug_check_command command)
  if(EXISTS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../include/snug/snug.h")
    file(STRINGS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../include/snug/snug.h" line REGEX "define SNUG_VERSION ")
    string(REGEX MATCH "[0-9.]+" wanted "${line}")
  else()
    get_property(wanted GLOBAL PROPERTY SNUG_INSTALLED_VERSION)
  endif()
  execute_process(COMMAND "${command}" --version OUTPUT_VARIABLE said RESULT_VARIABLE failure)
  if(failure)
    message(FATAL_ERROR "snug_add_model cannot run ${command} (${failure}). "
      "Set SNUG_EXECUTABLE to the command of Snug ${wanted}.")
  endif()
  string(REGEX MATCH "[0-9]+[.][0-9.]+" found "${said}")
  if(NOT found STREQUAL wanted)
    message(FATAL_ERROR "snug_add_model needs the command of Snug ${wanted}, but ${command} is of '${found}'.")
  endif()
endfunction()

# Of the sources with which a compiled model's tables must agree. Line ends make no difference.
function(_snug_runtime_digest result result_files)
  get_filename_component(folder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../src" ABSOLUTE)
  file(GLOB_RECURSE files RELATIVE "${folder}" "${folder}/*.[chS]")
  list(FILTER files INCLUDE REGEX "^(kernels|runtime|backends/[^/]+/kernels)/")
  list(TRANSFORM files PREPEND "${folder}/")
  set(${result_files} ${files} PARENT_SCOPE)
  set(digest "")
  foreach(file IN LISTS files)
    file(READ "${file}" text)
    string(REPLACE "\r" "" text "${text}")
    string(SHA1 digest "${digest}${text}")
  endforeach()
  set(${result} ${digest} PARENT_SCOPE)
endfunction()

# Looks on PATH, and then asks Python, since pip often installs where PATH does not lead. It takes only a command that
# was built from these sources.
function(_snug_find_matching_command result)
  foreach(name snug python3 python py)
    find_program(_snug_found ${name} NO_CMAKE_FIND_ROOT_PATH)
    set(${name}_on_path "${_snug_found}")
    unset(_snug_found CACHE)
  endforeach()
  set(candidates "${snug_on_path}")
  foreach(python IN ITEMS "${Python3_EXECUTABLE}" "${Python_EXECUTABLE}" "${PYTHON}" "${python3_on_path}"
      "${python_on_path}" "${py_on_path}")
    if(python)
      execute_process(COMMAND "${python}" -X utf8 -c "from importlib.metadata import files
print(*(f.locate().resolve().as_posix() for f in files('snugml') if f.name in ('snug', 'snug.exe')))"
        OUTPUT_VARIABLE installed OUTPUT_STRIP_TRAILING_WHITESPACE ENCODING UTF8 ERROR_QUIET)
      list(APPEND candidates "${installed}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES candidates)
  _snug_runtime_digest(wanted digested)
  foreach(candidate IN LISTS candidates)
    if(candidate)
      execute_process(COMMAND "${candidate}" --runtime-digest
        OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
      if(found STREQUAL wanted)
        # A change to either calls for another look.
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${candidate}" ${digested})
        set(${result} "${candidate}" PARENT_SCOPE)
        return()
      endif()
      message(STATUS "snug_add_model passes over ${candidate}, which was built from other sources")
    endif()
  endforeach()
  set(${result} "" PARENT_SCOPE)
endfunction()

function(_snug_find_command result)
  get_property(command GLOBAL PROPERTY SNUG_INSTALLED_COMMAND)
  get_filename_component(source "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
  if(SNUG_EXECUTABLE)
    get_filename_component(command "${SNUG_EXECUTABLE}" PROGRAM)
    if(NOT command)
      set(command "${SNUG_EXECUTABLE}")
    endif()
  elseif(NOT EXISTS "${command}")
    set(command "")
  endif()
  if(command)
    _snug_check_command("${command}")
  elseif(TARGET snug_command)
    set(command snug_command)
  elseif(NOT TARGET snug_host_command)
    _snug_find_matching_command(command)
  endif()
  if(NOT command)
    if(CMAKE_HOST_WIN32 OR NOT EXISTS "${source}/tools")
      message(FATAL_ERROR "snug_add_model finds no snug command that was built from the sources in ${source}. "
        "Run `pip install .` in their checkout, or set SNUG_EXECUTABLE.")
    endif()
    _snug_build_host_command("${source}" command)
  endif()
  set(${result} "${command}" PARENT_SCOPE)
endfunction()

function(snug_add_model target model)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "NAME;TARGET" OPTIONS)
  if(given_UNPARSED_ARGUMENTS OR given_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "snug_add_model takes NAME, TARGET and OPTIONS, each with a value, "
      "but was given: ${ARGN}")
  endif()
  get_filename_component(model "${model}" ABSOLUTE)
  if(NOT given_NAME)
    get_filename_component(stem "${model}" NAME_WLE)
    string(MAKE_C_IDENTIFIER "${stem}" given_NAME)
  endif()
  if(NOT given_TARGET)
    if(SNUG_TARGET)
      set(given_TARGET ${SNUG_TARGET})
    elseif(CMAKE_CROSSCOMPILING)
      message(FATAL_ERROR "snug_add_model needs the processor in a cross build: "
        "give it TARGET cortex-m4 or the like, or set SNUG_TARGET.")
    else()
      set(given_TARGET host)
    endif()
  endif()
  set(step ${target}_${given_NAME}_model)
  if(TARGET ${step})
    message(FATAL_ERROR "${target} already has a model named ${given_NAME}: give this one another NAME.")
  endif()

  _snug_find_command(command)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${step}_sources")
  set(outputs "${folder}/${given_NAME}.c" "${folder}/${given_NAME}.h")
  add_custom_command(OUTPUT ${outputs}
    COMMAND "${command}" compile "${model}" --target ${given_TARGET} --name ${given_NAME} --out "${folder}"
      ${given_OPTIONS}
    DEPENDS "${model}" "${command}"
    COMMENT "Compiling the model ${given_NAME} for ${given_TARGET}"
    VERBATIM)
  add_custom_target(${step} DEPENDS ${outputs})
  if(TARGET snug_host_command)
    add_dependencies(${step} snug_host_command)
  endif()

  add_dependencies(${target} ${step})
  target_sources(${target} PRIVATE ${outputs})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # Not target_link_libraries, whose two signatures cannot be mixed on a target: the project may use either.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES snug::snug)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES snug::snug)
  if(NOT APPLE)
    target_link_options(${target} PRIVATE LINKER:--gc-sections)
  endif()
endfunction()
