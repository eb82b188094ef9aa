#!/usr/bin/env bash
# CPack's archive works wherever it is unpacked.
# shellcheck source=tests/package/user.sh
. "$(dirname "$0")/user.sh"

cpack --config "$BUILD/CPackConfig.cmake" -G TGZ -B "$scratch/packages"
mkdir "my tools"
tar -xzf packages/drywarp-"$VERSION"-*.tar.gz -C "my tools" --strip-components=1
check_install "$scratch/my tools"
