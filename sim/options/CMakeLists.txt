# What the library and the command must agree on: the options, colour and the journal.
add_library(drywarp_options OBJECT
  arch.c color.c deadline.c files.c journal.c options.c patterns.c replay.c rules.c
  table.c words.c)
target_include_directories(drywarp_options
  PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/sim)
set_target_properties(drywarp_options PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
