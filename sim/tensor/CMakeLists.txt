file(GLOB sources CONFIGURE_DEPENDS *.c lookup/*.c)
add_library(drywarp_tensor OBJECT ${sources})
target_include_directories(drywarp_tensor
  PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/sim)
set_target_properties(drywarp_tensor PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
# Every host must give the same bits.
set_source_files_properties(elementary.c wide.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
target_link_libraries(drywarp_tensor PUBLIC m ${CMAKE_THREAD_LIBS_INIT})
