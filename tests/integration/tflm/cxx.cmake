# C++ as firmware has it: the oldest standard in use, with no exceptions or RTTI. The boards have no C++ library.
enable_language(CXX)
set(CMAKE_CXX_FLAGS "${CMAKE_C_FLAGS} -std=c++11 -fno-exceptions -fno-rtti -fno-threadsafe-statics -I${ARRAYS}")
string(APPEND CMAKE_CXX_FLAGS " -Wall -Wextra -Wconversion -Wshadow -Werror")

function(link_without_cxx_library program)
  set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "" PARENT_SCOPE)
  set_target_properties(${program} PROPERTIES LINKER_LANGUAGE C)
endfunction()
