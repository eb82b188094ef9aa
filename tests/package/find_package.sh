#!/usr/bin/env bash
# An install, once moved, serves find_package.
# shellcheck source=tests/package/user.sh
. "$(dirname "$0")/user.sh"

install_and_move
check_install "$prefix"
