# The runtime's headers, expanded, begin each translated file. A user's machine then needs a C
# compiler, but none of drywarp's headers or the system's.
file(GLOB runtime_headers CONFIGURE_DEPENDS runtime/*.h)
list(TRANSFORM runtime_headers REPLACE "(.+)" "#include \"\\1\"" OUTPUT_VARIABLE includes)
list(JOIN includes "\n" includes)
file(GENERATE OUTPUT prelude.h CONTENT "${includes}\n")
add_custom_command(OUTPUT prelude.c
  COMMAND ${CMAKE_C_COMPILER} -std=c11 -ffreestanding -E -P -MD -MF prelude.d
          -MT ${CMAKE_CURRENT_BINARY_DIR}/prelude.c
          -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/sim prelude.h -o prelude.i
  COMMAND ${CMAKE_COMMAND} -DINPUT=prelude.i -DOUTPUT=prelude.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedPrelude.cmake
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/prelude.h EmbedPrelude.cmake
  DEPFILE prelude.d
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS read/*.c emit/*.c flow/*.c instructions/*.c numbers/*.c load/*.c
  load/common/*.c)
add_library(drywarp_ptx OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/prelude.c)
target_include_directories(drywarp_ptx
  PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/sim)
set_target_properties(drywarp_ptx PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
