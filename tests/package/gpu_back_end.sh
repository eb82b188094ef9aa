#!/usr/bin/env bash
# A moved install builds for a GPU, and drywarp then checks the PTX that nvcc made.
# shellcheck source=tests/package/user.sh
. "$(dirname "$0")/user.sh"
needs pkg-config

install_and_move
build_project "-DCMAKE_PREFIX_PATH=$prefix" -DWITH_GPU=ON
check_program "$prefix/bin/drywarp" "my build/reverse_hw"

read_module drywarp-hw
"$CUDACXX" -arch="sm_$CUDAARCHS" -cudart shared "${cflags[@]}" -x cu "my project/reverse.c" \
    "${libs[@]}" -o by_nvcc
check_program "$prefix/bin/drywarp" ./by_nvcc
