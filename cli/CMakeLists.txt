# Embeds kinds/*.txt, which kinds.h describes.
file(GLOB kind_files CONFIGURE_DEPENDS kinds/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kind_files})
set(rows "")
foreach(path IN LISTS kind_files)
  cmake_path(GET path STEM kind)
  file(READ ${path} text)
  string(REGEX REPLACE "([\\\"?])" "\\\\\\1" text "${text}")
  string(REPLACE "\n" "\\n" text "${text}")
  string(APPEND rows "    {\"${kind}\", \"${text}\"},\n")
endforeach()
file(CONFIGURE OUTPUT kind_files.c @ONLY CONTENT
  "#include \"kinds.h\"\n\nconst kind_file kind_files[] = {\n@rows@    {0},\n};\n")

add_library(drywarp_cli_common OBJECT command.c files.c keep.c ptx/fields.c)
target_include_directories(drywarp_cli_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

add_executable(drywarp_cli
  child.c explain.c flags.c gather.c kinds.c main.c merge.c omissions.c outcome.c outputs.c
  ptx/bare.c report.c run.c sources.c ${CMAKE_CURRENT_BINARY_DIR}/kind_files.c)
add_executable(drywarp::cli ALIAS drywarp_cli)
set_target_properties(drywarp_cli PROPERTIES OUTPUT_NAME drywarp)
target_compile_definitions(drywarp_cli PRIVATE DRYWARP_VERSION="${PROJECT_VERSION}")
target_link_libraries(drywarp_cli PRIVATE drywarp_cli_common drywarp_options)

target_sources(drywarp_cli PRIVATE
  layout/command.c layout/data.c layout/legend.c layout/question.c layout/svg.c layout/text.c
  layout/view.c)
target_sources(drywarp_cli PRIVATE
  explorer/arithmetic.c explorer/explorer.c explorer/loads.c explorer/pool.c)
drywarp_embed_page(drywarp_cli explorer pages/explorer/page.html)
target_link_libraries(drywarp_cli PRIVATE drywarp_tensor)

target_sources(drywarp_cli PRIVATE timeline.c)
target_link_libraries(drywarp_cli PRIVATE drywarp_trace_book)

# What the command runs for a PTX file. It lies beside the command, here and once installed.
add_executable(drywarp_ptx_runner
  ptx/arguments.c ptx/buffers.c ptx/main.c ptx/numbers.c ptx/refusal.c)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(drywarp_ptx_runner PROPERTIES
  OUTPUT_NAME drywarp-ptx INSTALL_RPATH "$ORIGIN/${to_libraries}")
target_link_libraries(drywarp_ptx_runner PRIVATE drywarp_cli_common drywarp_options drywarp_sim)
add_dependencies(drywarp_cli drywarp_ptx_runner)

# The command finds the stand-in CUDA libraries relative to itself.
target_sources(drywarp_cli PRIVATE cuda.c executable.c ../sim/cudart/binary/elf.c)
file(RELATIVE_PATH stand_ins ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/drywarp)
target_compile_definitions(drywarp_cli PRIVATE DRYWARP_INSTALLED_STAND_INS="${stand_ins}")
add_dependencies(drywarp_cli drywarp_stand_ins)

# And so it finds the gdb script.
target_sources(drywarp_cli PRIVATE debug.c)
file(RELATIVE_PATH script ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/drywarp/gdb)
set_source_files_properties(debug.c PROPERTIES COMPILE_DEFINITIONS DRYWARP_INSTALLED_GDB="${script}")

# The man page is made from what the command prints.
if(DRYWARP_INSTALL AND NOT DRYWARP_SANITIZE
   AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  set(manual ${CMAKE_CURRENT_SOURCE_DIR}/manual)
  set(man_page ${PROJECT_BINARY_DIR}/share/man/man1/drywarp.1)
  set_property(TARGET drywarp_cli APPEND PROPERTY LINK_DEPENDS
    ${manual}/drywarp.1.in ${manual}/help.awk ${manual}/write.sh)
  add_custom_command(TARGET drywarp_cli POST_BUILD BYPRODUCTS ${man_page}
    COMMAND sh ${manual}/write.sh ${man_page} ${CMAKE_CROSSCOMPILING_EMULATOR}
            $<TARGET_FILE:drywarp_cli>
    VERBATIM)
  install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

find_path(DRYWARP_JANSSON_INCLUDE_DIR jansson.h)
find_library(DRYWARP_JANSSON jansson)
if(DRYWARP_JANSSON AND DRYWARP_JANSSON_INCLUDE_DIR)
  target_sources(drywarp_cli PRIVATE json/read.c json/sarif.c json/values.c json/write.c)
  add_library(drywarp_jansson UNKNOWN IMPORTED GLOBAL)
  set_target_properties(drywarp_jansson PROPERTIES IMPORTED_LOCATION ${DRYWARP_JANSSON}
    INTERFACE_INCLUDE_DIRECTORIES ${DRYWARP_JANSSON_INCLUDE_DIR})
  target_link_libraries(drywarp_cli PRIVATE drywarp_jansson)
else()
  message(STATUS "Jansson not found: the command will lack --json, --sarif and merge")
  target_sources(drywarp_cli PRIVATE json/absent.c)
endif()
