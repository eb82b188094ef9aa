# shellcheck shell=sh
# What the tests of difftest and of the fuzzer share. They run in a folder of their own.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

with() { (export "${1?}" && shift && "$@"); }

fail() {
    echo "$1; the output was:"
    cat log
    exit 1
}

# exits STATUS COMMAND...
exits() {
    expected=$1 status=0
    shift
    "$@" >log 2>&1 || status=$?
    [ "$status" -eq "$expected" ] || fail "'$*' gave status $status, not $expected"
    [ "$status" -eq 0 ] || ! grep -q ': passed: ' log || fail "'$*' claims to have passed"
}

says() { grep -qF -- "$1" log || fail "expected: $1"; }
