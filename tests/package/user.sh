# shellcheck shell=bash
# What the tests in this folder share. Each acts as a user would: outside the checkout, under paths
# with spaces, on a copy of user_project/. CMakeLists.txt gives them their environment.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$here/user_project" "$scratch/my project"
cd "$scratch"
export DRYWARP_CACHE_DIR="$scratch/kernel cache"

fail() {
    echo "failed: $*" >&2
    exit 1
}

needs() {
    for tool; do
        command -v "$tool" >/dev/null || { echo "skipped: no $tool" && exit 77; }
    done
}

# expect STATUS PATTERN COMMAND...: the pattern is for what it prints, on either stream.
expect() {
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    printf '$ %s\n%s\n' "${*:3}" "$output"
    ((status == $1)) || fail "its status is $status, not $1"
    grep -Eq -- "$2" <<<"$output" || fail "it did not print '$2'"
}

# Leaves a stripped install in $prefix, which is not where it was made.
install_and_move() {
    prefix="$scratch/second place"
    cmake --install "$BUILD" --strip --prefix "$scratch/first place" >/dev/null
    mv "$scratch/first place" "$prefix"
}

# Sets `cflags` and `libs` from the install. pkg-config puts a backslash before a space in a path.
# shellcheck disable=SC2034,SC2162
read_module() {
    export PKG_CONFIG_PATH="$prefix/$LIBDIR/pkgconfig"
    expect 0 "^$VERSION$" pkg-config --modversion "$1"
    read -a cflags <<<"$(pkg-config --cflags "$1")"
    read -a libs <<<"$(pkg-config --libs "$1")"
}

# build_project [CMAKE OPTION...]
build_project() {
    cmake -S "my project" -B "my build" "$@"
    cmake --build "my build"
}

# check_program DRYWARP PROGRAM. The race is between plain accesses, so it also shows that the
# kernel got its flags.
check_program() {
    expect 0 '^reversed on [a-z]+: 63 \.\.\. 0$' "$1" run "$2"
    expect 0 '^drywarp: proved' "$1" run "$2"
    expect 66 'error\[race\]' "$1" run "$2" --hasty
}

# check_command DRYWARP: it finds the parts that come with it.
check_command() {
    expect 0 "^drywarp $VERSION$" "$1" --version
    expect 0 '^drywarp: proved' "$1" run "my project/racy.ptx" --block 1
    expect 66 'racy.ptx:10: error\[race\]' "$1" run "my project/racy.ptx" --block 2
    expect 0 "^$scratch/.*/drywarp.py$" "$1" debug --script
    # These programs are linked with other CUDA libraries, and the last has a DT_RPATH to those.
    for program in cudart_subject12 cudart_subject13 cudart_with_rpath; do
        expect 0 '^drywarp: proved' "$1" run "$BUILD/bin/$program"
    done
}

dynamic_sections() { find "$1" -type f -exec readelf --dynamic {} + 2>/dev/null || true; }

# check_install PREFIX: find_package, the command, and that nothing leads back to the checkout.
check_install() {
    build_project "-DCMAKE_PREFIX_PATH=$1"
    check_program "$1/bin/drywarp" "my build/reverse"
    expect 0 'drywarp: proved' cmake --build "my build" --target check
    check_command "$1/bin/drywarp"
    expect 0 'NEEDED.*libdrywarp_sim\.so\.[0-9]+\]' readelf --dynamic "my build/reverse"
    if grep -rIlF -e "$BUILD/" -e "$SOURCE/cmake" -e "$SOURCE/include" -e "first place" "$1" ||
        grep -E 'PATH.*[[:]/' <(dynamic_sections "$1"); then
        fail "the install holds an absolute path"
    fi
}
