#!/bin/sh
# Stands in for an AArch64 machine's ldd.
exec qemu-aarch64 -L "$(cat "$(dirname "$0")/guest-root")" -E LD_TRACE_LOADED_OBJECTS=1 "$1"
