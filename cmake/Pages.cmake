# Builds an HTML page into a target, with its stylesheets and scripts inside it.
#
#   drywarp_embed_page(<target> <name> <file.html>)
#
# The page names them as usual, relative to itself, with exactly these spellings:
#
#   <link rel="stylesheet" href="FILE">
#   <script src="FILE"></script>
#   <script id="data" type="application/json"></script>
#
# The last is where the program writes its data, with every `<` as \u003c. The text before and after
# it becomes `const char <name>_head[]` and `const char <name>_tail[]`.

# Sets `tags` to the tags that name a file, and `paths` to those files.
function(find_page_parts page)
  file(READ ${page} html)
  cmake_path(GET page PARENT_PATH folder)
  string(REGEX MATCHALL "<link rel=\"stylesheet\" href=\"[^\"]+\">|<script src=\"[^\"]+\"></script>"
         tags "${html}")
  list(TRANSFORM tags REPLACE "^.*\"([^\"]+)\"[^\"]*$" "${folder}/\\1" OUTPUT_VARIABLE paths)
  set(tags ${tags} PARENT_SCOPE)
  set(paths ${paths} PARENT_SCOPE)
endfunction()

function(drywarp_embed_page target name page)
  cmake_path(ABSOLUTE_PATH page)
  find_page_parts(${page})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.embedded.c)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DNAME=${name} -DOUTPUT=${output}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${page} ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

function(append_array name text)
  string(HEX "${text}" digits)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${digits}")
  file(APPEND ${OUTPUT} "const char ${name}[] = {${bytes}0};\n")
endfunction()

function(write_embedded_page)
  find_page_parts(${PAGE})
  file(READ ${PAGE} html)
  foreach(tag path IN ZIP_LISTS tags paths)
    file(READ ${path} text)
    if(path MATCHES "\\.css$")
      string(REPLACE "${tag}" "<style>\n${text}</style>" html "${html}")
    else()
      string(REPLACE "${tag}" "<script>\n${text}</script>" html "${html}")
    endif()
  endforeach()
  set(data_tag "<script id=\"data\" type=\"application/json\">")
  string(FIND "${html}" "${data_tag}" start)
  if(start EQUAL -1)
    message(FATAL_ERROR "${PAGE} has no ${data_tag}")
  endif()
  string(LENGTH "${data_tag}" length)
  math(EXPR cut "${start} + ${length}")
  string(SUBSTRING "${html}" 0 ${cut} head)
  string(SUBSTRING "${html}" ${cut} -1 tail)
  file(WRITE ${OUTPUT} "")
  append_array(${NAME}_head "${head}")
  append_array(${NAME}_tail "${tail}")
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  write_embedded_page()
endif()
