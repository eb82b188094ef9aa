include(lessons.cmake)
add_custom_target(course)

add_library(course_common OBJECT lesson.c)
target_include_directories(course_common PRIVATE
  $<TARGET_PROPERTY:drywarp::sim,INTERFACE_INCLUDE_DIRECTORIES>)

# add_lesson(<program> <name> <back end>)
function(add_lesson program name backend)
  add_executable(${program} main.c)
  target_compile_definitions(${program} PRIVATE LESSON=${name}_lesson)
  target_link_libraries(${program} PRIVATE course_common m)
  drywarp_target_kernels(${program} BACKEND ${backend} SOURCES ${name}.c)
endfunction()

foreach(name IN LISTS lessons)
  add_lesson(course_${name} ${name} sim)
  add_dependencies(course course_${name})
  add_test(NAME example.course_${name}
           COMMAND drywarp::cli run --strict --schedules 8 $<TARGET_FILE:course_${name}>)
  if(DRYWARP_HW AND CMAKE_CUDA_ARCHITECTURES MATCHES "^90a?$")
    add_lesson(course_${name}_hw ${name} hw)
  endif()
endforeach()
