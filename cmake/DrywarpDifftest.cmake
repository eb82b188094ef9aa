# drywarp_add_difftest(<name> SOURCES <file>... [LIBRARIES <target>...]
#                      [RECORDINGS <folder>] [REQUIRE_RECORDINGS])
#
# Builds files of kernels and DW_DIFFTEST tests for both back ends, and adds:
#
#   <name>.cpu      a test that runs them on the emulator, checked
#   <name>.replay   a test that compares the emulator with the recordings
#   <name>.live     a test, labelled gpu, that compares it with this machine's GPU
#   <name>_record   a target that writes the recordings
#
# The harness and the GPU back end are compiled here, from their sources, and nvcc runs as a custom
# command. So this needs neither the CUDA language nor a drywarp that was built with CUDA.
function(drywarp_add_difftest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REQUIRE_RECORDINGS" "RECORDINGS" "SOURCES;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT arg_SOURCES)
    message(FATAL_ERROR "usage: drywarp_add_difftest(<name> SOURCES <file>... "
      "[LIBRARIES <target>...] [RECORDINGS <folder>] [REQUIRE_RECORDINGS])")
  endif()
  if(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "drywarp_add_difftest needs the C language: add C to project()")
  endif()
  if(NOT arg_RECORDINGS)
    set(arg_RECORDINGS recordings/${name})
  endif()
  cmake_path(ABSOLUTE_PATH arg_RECORDINGS NORMALIZE OUTPUT_VARIABLE recordings)

  # What holds difftest/ and hw/: an installed package's own folder, or the source tree.
  set(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/harness")
  if(NOT EXISTS "${root}")
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  endif()

  _drywarp_add_harness_part(drywarp_harness "${root}" difftest/runner
    common.c context.c own_tests.c recording_write.c registry.c)
  _drywarp_add_harness_part(drywarp_harness_main "${root}" difftest/runner
    compare.c main.c recording_read.c stages.c)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE drywarp_harness drywarp_harness_main ${arg_LIBRARIES} m)
  drywarp_target_kernels(${name} SOURCES ${arg_SOURCES})

  set(gpu_program "")
  _drywarp_find_nvcc(why_no_program)
  if(why_no_program)
    message(STATUS "${name}.live will be skipped: ${why_no_program}")
  else()
    _drywarp_add_gpu_program(${name} "${root}" "${arg_SOURCES}" "${arg_LIBRARIES}")
    set(gpu_program "$<TARGET_FILE:${name}_hw>")
  endif()

  set(record_command "cmake --build '${CMAKE_BINARY_DIR}' --target ${name}_record")
  set(skips_unrecorded "$<NOT:$<BOOL:${arg_REQUIRE_RECORDINGS}>>")
  _drywarp_add_settings(${name} "${root}")
  file(GLOB recorded "${recordings}/*.txt")
  if(NOT recorded)
    message(STATUS "${name} has no recording yet; on a Hopper GPU, run: ${record_command}")
  endif()

  add_test(NAME ${name}.cpu COMMAND ${name} dry-run)
  add_test(NAME ${name}.replay COMMAND ${name} replay)
  add_test(NAME ${name}.live COMMAND ${name} live)
  set_tests_properties(${name}.replay ${name}.live PROPERTIES SKIP_RETURN_CODE 77)
  set_tests_properties(${name}.live PROPERTIES LABELS gpu)
  add_custom_target(${name}_record USES_TERMINAL VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${recordings}"
    COMMAND ${name} live --record "${recordings}")
  add_dependencies(${name}_record ${name})
endfunction()

# Defines difftest_settings in the target, from the caller's variables of its members' names.
function(_drywarp_add_settings target root)
  foreach(text recordings record_command why_no_program)
    string(REGEX REPLACE "([\\\\\"])" "\\\\\\1" ${text} "${${text}}")
  endforeach()
  file(READ "${root}/difftest/runner/settings.c.in" template)
  string(CONFIGURE "${template}" source @ONLY)
  set(file "${CMAKE_CURRENT_BINARY_DIR}/${target}.settings$<CONFIG>.c")
  file(GENERATE OUTPUT "${file}" CONTENT "${source}")
  target_sources(${target} PRIVATE "${file}")
endfunction()

# Objects that all of a project's tests share. They take the emulator's headers, but link neither
# back end.
function(_drywarp_add_harness_part target root folder)
  if(TARGET ${target})
    return()
  endif()
  list(TRANSFORM ARGN PREPEND "${root}/${folder}/")
  add_library(${target} OBJECT ${ARGN})
  set_target_properties(${target} PROPERTIES C_STANDARD 11)
  target_compile_options(${target} PRIVATE -w) # the project's own warnings are not for this code
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_include_directories(${target} PRIVATE "${root}/difftest"
    "$<TARGET_PROPERTY:drywarp::sim,INTERFACE_INCLUDE_DIRECTORIES>")
endfunction()

# Sets `problem` to why there can be no GPU program, or to nothing.
macro(_drywarp_find_nvcc problem)
  if(NOT CUDAToolkit_ROOT AND NOT CMAKE_CUDA_COMPILER_LOADED AND EXISTS "$ENV{CUDACXX}")
    get_filename_component(CUDAToolkit_ROOT "$ENV{CUDACXX}/../.." ABSOLUTE)
  endif()
  find_package(CUDAToolkit QUIET)
  if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
    set(${problem} "nvcc was not found when the project was configured")
  elseif(CUDAToolkit_VERSION VERSION_LESS 12.8)
    set(${problem} "nvcc is ${CUDAToolkit_VERSION}, and drywarp needs 12.8 or later")
  else()
    set(${problem} "")
  endif()
endmacro()

# Adds an object that nvcc compiles to `target`, with the include folders and definitions of `like`.
function(_drywarp_add_nvcc_object target like root source)
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  cmake_path(GET source STEM LAST_ONLY stem)
  string(MD5 path_digest "${source}")
  string(SUBSTRING ${path_digest} 0 6 path_digest)
  # nvcc does not escape spaces in the name that it gives the object in its list of dependencies.
  string(MAKE_C_IDENTIFIER "${target}_${stem}_${path_digest}" stem)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${stem}.o")
  set(folders "$<TARGET_PROPERTY:${like},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${like},COMPILE_DEFINITIONS>")
  separate_arguments(flags UNIX_COMMAND "${DRYWARP_NVCC_FLAGS}")
  add_custom_command(OUTPUT "${object}" DEPENDS "${source}" DEPFILE "${object}.d"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -x cu -std=c++17 -O2 -lineinfo
      -gencode=arch=compute_90a,code=sm_90a --fmad=false -Xcompiler=-ffp-contract=off,-fPIC
      ${flags} "-I${root}/hw" "-I$<JOIN:${folders},;-I>"
      "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
      -MD -MT ${stem}.o -MF "${object}.d" -c "${source}" -o "${object}"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${object}")
endfunction()

function(_drywarp_add_gpu_program name root sources libraries)
  if(NOT TARGET drywarp_harness_hw)
    file(GLOB host RELATIVE "${root}" "${root}/hw/host/*.c")
    list(REMOVE_ITEM host hw/host/module.c) # it needs the emulator's PTX reader
    _drywarp_add_harness_part(drywarp_harness_hw "${root}" .
      difftest/gpu/identify.c difftest/gpu/main.c ${host})
    target_include_directories(drywarp_harness_hw PRIVATE "${root}/hw")
    target_include_directories(drywarp_harness_hw SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    target_compile_definitions(drywarp_harness_hw PRIVATE
      DIFFTEST_NVCC="${CUDAToolkit_VERSION}" DIFFTEST_TARGET="90a")
  endif()
  add_executable(${name}_hw)
  set_target_properties(${name}_hw PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${name}_hw PRIVATE drywarp_harness drywarp_harness_hw ${libraries}
    CUDA::cudart_static stdc++ m ${CMAKE_DL_LIBS})
  foreach(source IN LISTS sources ITEMS "${root}/hw/host/convert.cu")
    _drywarp_add_nvcc_object(${name}_hw ${name} "${root}" "${source}")
  endforeach()
  add_dependencies(${name} ${name}_hw)
endfunction()

