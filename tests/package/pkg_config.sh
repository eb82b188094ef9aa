#!/usr/bin/env bash
# pkg-config's modules, from a moved install, with gcc and clang.
# shellcheck source=tests/package/user.sh
. "$(dirname "$0")/user.sh"
needs pkg-config

install_and_move
drywarp=$prefix/bin/drywarp
source="my project/reverse.c"

# check_module MODULE COMPILER
check_module() {
    read_module "$1"
    "$2" -Werror -O2 "${cflags[@]}" -c "$source" -o reverse.o
    "$2" -Werror reverse.o "${libs[@]}" -o two_steps
    check_program "$drywarp" ./two_steps
    "$2" -Werror "${cflags[@]}" "$source" "${libs[@]}" -o one_step
    check_program "$drywarp" ./one_step
    expect 1 "after every -O flag" "$2" "${cflags[@]}" -O2 -c "$source"
}

check_module drywarp "$CC"
for compiler in gcc clang; do
    if command -v $compiler; then
        check_module drywarp-$compiler $compiler
    fi
done

read_module drywarp-sim
"$CC" -O2 "${cflags[@]}" "$source" "${libs[@]}" -o unchecked
expect 0 '^drywarp: incomplete' "$drywarp" run ./unchecked
