# difftest_hw: the cases, built for the GPU. Their kernels ask dw_target_sm() before they use a
# newer primitive, so this build, with hw/tests, shows that each target compiles all that it has.
find_package(CUDAToolkit REQUIRED)

# The examples' kernels do not ask. On an older target, their cases are left out.
set(gpu_sources ${case_sources})
foreach(target IN LISTS CMAKE_CUDA_ARCHITECTURES)
  if(NOT target MATCHES "^([0-9]+)" OR CMAKE_MATCH_1 LESS 90)
    list(FILTER gpu_sources EXCLUDE REGEX "/(kernel|examples|examples_course|course/[a-z_]+)\\.c$")
  endif()
  if(NOT target MATCHES "^90a")
    list(FILTER gpu_sources EXCLUDE REGEX "/(hopper_gemm/kernel|attention/kernel|examples_hopper)\\.c$")
  endif()
endforeach()

add_library(difftest_hw_cases OBJECT)
drywarp_target_kernels(difftest_hw_cases BACKEND hw SOURCES ${gpu_sources})
# ptxas advises against multicast on plain sm_90, which is only compiled here.
target_compile_options(difftest_hw_cases PRIVATE
  -lineinfo -Xptxas=--suppress-async-bulk-multicast-advisory-warning)

add_library(difftest_identify OBJECT gpu/identify.c)
target_link_libraries(difftest_identify PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
add_executable(difftest_hw)
string(JOIN "," targets ${CMAKE_CUDA_ARCHITECTURES})
set_source_files_properties(gpu/identify.c PROPERTIES COMPILE_DEFINITIONS
  "DIFFTEST_NVCC=\"${CMAKE_CUDA_COMPILER_VERSION}\";DIFFTEST_TARGET=\"${targets}\"")
target_link_libraries(difftest_hw PRIVATE difftest_hw_cases difftest_gpu_main difftest_runner
  difftest_support difftest_identify drywarp::hw)

# difftest_cuda: the same code as an ordinary CUDA program, which replays the recordings through
# the PTX front end.
if(CMAKE_CUDA_ARCHITECTURES STREQUAL "90a")
  add_executable(difftest_cuda)
  set_target_properties(difftest_cuda PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
  target_link_libraries(difftest_cuda PRIVATE difftest_hw_cases difftest_main difftest_runner
    difftest_stages difftest_support drywarp::hw)
endif()
