target_sources(drywarp_sim PRIVATE
  barriers.c chapter.c excerpts.c json.c log.c operations.c publish.c recorder.c rows.c warps.c)

# The file itself is written by the command or, without one, by the library.
include(${PROJECT_SOURCE_DIR}/cmake/Pages.cmake)
add_library(drywarp_trace_book OBJECT book.c)
drywarp_embed_page(drywarp_trace_book dw_timeline_page
  ${PROJECT_SOURCE_DIR}/cli/pages/timeline/page.html)
target_include_directories(drywarp_trace_book PRIVATE ${PROJECT_SOURCE_DIR}/sim)
set_target_properties(drywarp_trace_book PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_link_libraries(drywarp_sim PRIVATE drywarp_trace_book)
