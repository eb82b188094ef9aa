# The examples of the course: each is NAME.c here, and defines NAME_lesson.
set(lessons phases tx_count cp_async_ring tma_ring clusters fragments rounding)
