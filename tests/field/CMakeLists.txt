file(GLOB sources CONFIGURE_DEPENDS *.c)
drywarp_add_test(field_bugs KERNELS ${sources} LIBRARIES sim_harness)
