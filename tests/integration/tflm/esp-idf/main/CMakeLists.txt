idf_component_register(SRCS ../../sine.cc entry.cc PRIV_INCLUDE_DIRS ${ARRAYS} PRIV_REQUIRES snug_tflm)
set_source_files_properties(../../sine.cc PROPERTIES COMPILE_DEFINITIONS main=RunSine)
