"""What the scripts that time another simulator share. ../reduction.c runs them."""

import sys

THREADS = 256
EXIT_ABSENT = 77


def require_sums(sums: list[int], ctas: int) -> None:
    """Ends the script unless each CTA has added up its share of 0, 1, 2 and so on."""
    if sums != [sum(range(cta * THREADS, (cta + 1) * THREADS)) for cta in range(ctas)]:
        sys.exit(f"{sys.argv[0]}: the sums are wrong")
