#!/usr/bin/env bash
# A moved install starts gdb, for a program of either kind.
# shellcheck source=tests/package/user.sh
. "$(dirname "$0")/user.sh"
needs gdb

install_and_move
build_project "-DCMAKE_PREFIX_PATH=$prefix"
debug=("$prefix/bin/drywarp" debug --batch --ex run)
expect 0 '^#[0-9]+ .*reverse.*my project/reverse\.c' \
    "${debug[@]}" --ex backtrace "my build/reverse" --hasty
expect 0 'exited normally' "${debug[@]}" "$BUILD/bin/cudart_with_rpath"
