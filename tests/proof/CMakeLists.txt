add_executable(proof
  judge.c main.c print.c protocol.c tally.c
  generator/barrier_templates.c generator/chaos.c generator/draft.c generator/flag_templates.c
  generator/generate.c generator/mbarrier_templates.c generator/mutate.c
  oracle/async.c oracle/barriers.c oracle/enumerate.c oracle/mbarriers.c oracle/ordering.c
  oracle/step.c oracle/words.c)
drywarp_target_kernels(proof SOURCES interpreter.c)

# Without the hooks every verdict is `incomplete`.
if(TARGET drywarp::hooks)
  add_test(NAME proof.slice COMMAND proof 1500)
  add_test(NAME proof.catches_a_naive_verdict COMMAND proof --naive 300)
  set_tests_properties(proof.catches_a_naive_verdict PROPERTIES
    PASS_REGULAR_EXPRESSION "disagreements: wrongly proved [1-9]")
endif()
