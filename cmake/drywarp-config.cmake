# find_package(drywarp [COMPONENTS sim hw]) gives:
#
#   drywarp::sim, drywarp::hooks   the emulator, and its hooks on plain loads and stores
#   drywarp::cli                   the `drywarp` command
#   drywarp::hw                    the GPU back end, if it was built and CUDA is enabled
#   drywarp_target_kernels()       adds kernel files to a target, and links a back end
#   drywarp_add_difftest()         tests kernels on the CPU, against recordings and against a GPU

if(CMAKE_VERSION VERSION_LESS 3.22)
  set(drywarp_FOUND FALSE)
  set(drywarp_NOT_FOUND_MESSAGE "drywarp needs CMake 3.22 or later")
  return()
endif()
cmake_policy(VERSION 3.22)

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/drywarp-sim.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/DrywarpKernels.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/DrywarpDifftest.cmake")
set(drywarp_sim_FOUND TRUE)

if(CMAKE_CUDA_COMPILER_LOADED AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/drywarp-hw.cmake")
  find_dependency(CUDAToolkit)
  include("${CMAKE_CURRENT_LIST_DIR}/drywarp-hw.cmake")
  set(drywarp_hw_FOUND TRUE)
endif()

foreach(_drywarp_component IN LISTS drywarp_FIND_COMPONENTS)
  if(drywarp_FIND_REQUIRED_${_drywarp_component} AND NOT drywarp_${_drywarp_component}_FOUND)
    set(drywarp_FOUND FALSE)
    string(CONCAT drywarp_NOT_FOUND_MESSAGE
      "there is no component '${_drywarp_component}' here. The choices are sim and hw; hw needs "
      "an install built with -DDRYWARP_HW=ON, and the CUDA language enabled before find_package.")
  endif()
endforeach()
unset(_drywarp_component)
