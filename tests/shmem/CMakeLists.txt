foreach(subject barriers handmade mutants overlap)
  drywarp_add_test(shmem_${subject} KERNELS ${subject}.c LIBRARIES sim_harness)
endforeach()
drywarp_add_test(shmem_teams SOURCES teams.c LIBRARIES sim_harness)
