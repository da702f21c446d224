# Takes the C compiler from the ziglang package of Python_EXECUTABLE. ZIG_TARGET, such as aarch64-macos, is optional.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES Python_EXECUTABLE ZIG_TARGET)
execute_process(COMMAND "${Python_EXECUTABLE}" -X utf8 -c "import ziglang; print(ziglang.__path__[0])"
  OUTPUT_VARIABLE zig_folder OUTPUT_STRIP_TRAILING_WHITESPACE ENCODING UTF8 COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\\" "/" zig_folder "${zig_folder}")
find_program(ZIG_EXECUTABLE zig PATHS "${zig_folder}" NO_DEFAULT_PATH NO_CACHE REQUIRED)
set(CMAKE_C_COMPILER "${ZIG_EXECUTABLE}" cc)
if(ZIG_TARGET)
  list(APPEND CMAKE_C_COMPILER -target ${ZIG_TARGET})
endif()
# Left to itself, zig would build for this very processor, and with a sanitizer.
set(CMAKE_C_FLAGS_INIT "-mcpu=baseline -fno-sanitize=undefined -DSNUG_BUILT_BY_ZIG")
