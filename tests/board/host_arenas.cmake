# Writes to OUTPUT the table that host_arenas.h declares, by asking SNUG to plan each of MODELS for SNUG_TARGET.
set(rows "")
foreach(model IN LISTS MODELS)
  cmake_path(GET model PARENT_PATH folder)
  foreach(goal ram speed)
    execute_process(COMMAND ${SNUG} plan ${model} --target ${SNUG_TARGET} --mode load --optimize ${goal} --json
      OUTPUT_VARIABLE plan COMMAND_ERROR_IS_FATAL ANY)
    string(JSON bytes GET "${plan}" arena_bytes)
    string(TOUPPER ${goal} goal)
    string(APPEND rows "    {\"${folder}\", SNUG_OPTIMIZE_${goal}, ${bytes}},\n")
  endforeach()
endforeach()
file(WRITE ${OUTPUT} "#include \"board/host_arenas.h\"
const host_arena host_arenas[] = {\n${rows}};
const size_t host_arena_count = sizeof host_arenas / sizeof *host_arenas;\n")
