#!/usr/bin/env bash
# Stands in for an AArch64 machine's gdb. qemu has no ptrace, so the program waits in qemu's own
# stub, and `-ex run` becomes a connection to it. QEMU_CPU must name a processor without SVE, whose
# signal frames gdb 13 misreads there.
set -euo pipefail
root=$(cat "$(dirname "$0")/guest-root")
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill -KILL 2>/dev/null || true; rm -rf "$scratch"' EXIT

options=(-iex "set sysroot $root")
while [[ $1 != --args ]]; do
    if [[ $1 == run ]]; then
        options+=("target remote $scratch/stub" -ex continue)
    else
        options+=("$1")
    fi
    shift
done
program=$(command -v "$2")
folders=$PWD:$(dirname "$program")/../lib:${DRYWARP_CACHE_DIR:-} # these lie outside the root
options=(-iex "set solib-search-path $folders" "${options[@]}")

# No exec-wrapper runs, so this gives the runner of a PTX file that file's name.
[[ ${3:-} != *.ptx ]] || shift
qemu-aarch64 -L "$root" -g "$scratch/stub" -0 "$2" "$program" "${@:3}" &
until [[ -S $scratch/stub ]]; do
    kill -0 $!
    sleep 0.05
done
gdb-multiarch "${options[@]}" "$program"
