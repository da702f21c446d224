# Appends to `rows` an initializer of board.c's `board`. The toolchain's settings end with the function.
function(describe_board toolchain)
  include(${toolchain})
  list(JOIN SNUG_BOARD_LINK_OPTIONS " " link_flags)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator_command)
  set(start_up "")
  if(EXISTS ${snug_SOURCE_DIR}/ports/${SNUG_BOARD_FOLDER}/start.c)
    set(start_up ports/${SNUG_BOARD_FOLDER}/start.c)
  endif()
  string(CONFIGURE [[
{.target = "@SNUG_TARGET@", .compiler = "@compiler@", .compiler_packages = "@compiler_packages@",
 .processor_flags = "@processor_flags@", .link_flags = "@link_flags@",
 .folder = "@SNUG_BOARD_FOLDER@", .port = "@SNUG_BOARD@", .start_up = "@start_up@",
 .emulator = "@emulator_command@", .emulator_package = "@emulator_package@", .timed_core = "@timed_core@"},
]] row @ONLY)
  set(rows "${rows}${row}" PARENT_SCOPE)
endfunction()

# Writes boards.inc in the current build folder, from each toolchain file that names a target.
function(write_board_table)
  file(GLOB toolchains CONFIGURE_DEPENDS ${snug_SOURCE_DIR}/ports/toolchains/*.cmake)
  set(rows "")
  foreach(toolchain IN LISTS toolchains)
    file(STRINGS ${toolchain} names_target REGEX "^set[(]SNUG_TARGET ")
    if(names_target)
      describe_board(${toolchain})
    endif()
  endforeach()
  file(CONFIGURE OUTPUT boards.inc CONTENT "${rows}" @ONLY)
endfunction()
