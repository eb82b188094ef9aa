# What every later release must keep: stored files, and the lists that check_kept.py describes.

add_executable(interface_subject)
drywarp_target_kernels(interface_subject SOURCES subject.c)
drywarp_add_test(interface_files SOURCES files.c LIBRARIES cli_shell)
target_compile_definitions(interface_files PRIVATE
  HERE="${CMAKE_CURRENT_SOURCE_DIR}" HAS_DIFFTEST=$<TARGET_EXISTS:difftest>)
add_dependencies(interface_files interface_subject)

# Sanitizers export symbols of their own.
if(DRYWARP_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
elseif(NOT DRYWARP_PYTHON)
  skip_test(interface.kept "no python3")
  return()
endif()

set(check ${DRYWARP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_kept.py
    --headers ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/include
    --command $<TARGET_FILE:drywarp_cli> $<TARGET_FILE:drywarp_sim> $<TARGET_FILE:cli_subject>)
foreach(library sim hooks cuda cudart12 cudart13 hw)
  if(TARGET drywarp_${library})
    list(APPEND check --library ${library} $<TARGET_FILE:drywarp_${library}>)
  endif()
endforeach()

add_test(NAME interface.kept COMMAND ${check})
set_tests_properties(interface.kept PROPERTIES LABELS hw-compile)
add_custom_target(update_interface COMMAND ${check} --update USES_TERMINAL VERBATIM)
add_test(NAME interface.can_fail
         COMMAND ${DRYWARP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/can_fail.py ${CMAKE_C_COMPILER})
