# The stand-ins for NVIDIA's libraries. They have a folder of their own, in the build and once
# installed, so that only `drywarp run` puts them in a program's way.
set(directory ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/drywarp)

add_library(drywarp_binary OBJECT binary/cubin.c binary/elf.c binary/fatbin.c)
add_library(drywarp_codecs INTERFACE)
target_include_directories(drywarp_codecs INTERFACE ${PROJECT_SOURCE_DIR}/sim)
target_link_libraries(drywarp_binary PUBLIC drywarp_codecs)
set_target_properties(drywarp_binary PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
foreach(codec IN ITEMS zstd lz4)
  string(TOUPPER ${codec} name)
  find_path(DRYWARP_${name}_INCLUDE_DIR ${codec}.h)
  find_library(DRYWARP_${name} ${codec})
  if(DRYWARP_${name} AND DRYWARP_${name}_INCLUDE_DIR)
    target_compile_definitions(drywarp_codecs INTERFACE DW_HAVE_${name})
    target_include_directories(drywarp_codecs SYSTEM INTERFACE ${DRYWARP_${name}_INCLUDE_DIR})
    target_link_libraries(drywarp_codecs INTERFACE ${DRYWARP_${name}})
  else()
    message(STATUS "lib${codec} not found: CUDA programs will need nvcc's --no-compress")
  endif()
endforeach()

function(_drywarp_private_library target)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${directory}$<0:>
    INSTALL_RPATH "$ORIGIN;$ORIGIN/.." C_VISIBILITY_PRESET hidden)
  add_dependencies(drywarp_stand_ins ${target})
  if(DRYWARP_INSTALL)
    install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/drywarp)
  endif()
endfunction()

# Adds lib<name>.so.<major>, with the sources of <folder> and the rest of its functions.txt.
function(_drywarp_stand_in target name major folder)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/functions.txt)
  file(STRINGS ${folder}/functions.txt lines REGEX "^[^#]")
  string(REGEX REPLACE "([^ ;]+)[ ;]?" "FUNCTION(\\1)\n" functions "${lines}")
  file(CONFIGURE OUTPUT ${folder}_functions.h CONTENT "${functions}")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(${target} SHARED ${sources} absent.c)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${major})
  target_compile_definitions(${target} PRIVATE "DW_FUNCTIONS=\"${folder}_functions.h\"")
  target_include_directories(${target}
    PUBLIC ${PROJECT_SOURCE_DIR}/sim ${PROJECT_SOURCE_DIR}/include
    PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  # The prototypes are in the toolkit's headers.
  target_compile_options(${target} PRIVATE -Wno-missing-prototypes)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions,-z,nodelete)
  _drywarp_private_library(${target})
endfunction()

add_custom_target(drywarp_stand_ins)

# The device lives in the driver, which both runtimes use.
_drywarp_stand_in(drywarp_cuda cuda 1 driver)
file(GLOB device_sources CONFIGURE_DEPENDS device/*.c)
target_sources(drywarp_cuda PRIVATE ${device_sources})
target_link_libraries(drywarp_cuda PRIVATE
  drywarp_binary drywarp_sim Threads::Threads ${CMAKE_DL_LIBS})

foreach(major IN ITEMS 12 13)
  _drywarp_stand_in(drywarp_cudart${major} cudart ${major} runtime)
  target_compile_definitions(drywarp_cudart${major} PRIVATE DW_CUDART_MAJOR=${major})
  target_link_libraries(drywarp_cudart${major} PRIVATE drywarp_cuda)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/cudart${major}.map)
  file(CONFIGURE OUTPUT ${script} CONTENT "libcudart.so.${major} { global: cuda*; __cuda*; };\n")
  target_link_options(drywarp_cudart${major} PRIVATE LINKER:--version-script=${script})
endforeach()

# It goes into programs that have no sanitizer's runtime.
add_library(drywarp_preload MODULE preload.c)
target_compile_options(drywarp_preload PRIVATE -fno-sanitize=all)
target_link_options(drywarp_preload PRIVATE -fno-sanitize=all)
target_link_libraries(drywarp_preload PRIVATE ${CMAKE_DL_LIBS})
_drywarp_private_library(drywarp_preload)
