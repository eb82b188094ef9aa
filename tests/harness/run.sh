#!/bin/sh
# Usage: run.sh CMAKE CTEST ROUTE with-nvcc|without-nvcc DRYWARP_SOURCE DRYWARP_BUILD [OPTION...]
#
# Builds user_project/ outside the tree, under a path with spaces, and runs its three tests. By the
# find_package route, it also makes each mistake that they are there to catch.
set -eu
cmake=$1 ctest=$2 route=$3 nvcc=$4 source=$5 drywarp_build=$6
shift 6

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")/user_project" "$scratch/my project"
cd "$scratch"

fail() {
    echo "$1; the output was:"
    cat log
    exit 1
}

says() { grep -qF -- "$1" log || fail "expected: $1"; }

# ends TEST Passed|Skipped|Failed
ends() {
    "$ctest" --test-dir "my build" --verbose -R "^sums.$1\$" >log 2>&1 || true
    grep -Eq "Test +#[0-9]+: sums.$1 [ .*]+($2)" log || fail "sums.$1 should end as $2"
}

# edit FILE SCRIPT: applies it to the file as it first was, and rebuilds.
edit() {
    [ -f "$1.first" ] || cp "my project/$1" "$1.first"
    sed "$2" "$1.first" >"my project/$1"
    "$cmake" --build "my build" >log 2>&1 || fail "cannot build"
}

make_mistakes() {
    edit sums.c '/dw_syncthreads/d'
    ends cpu Failed
    says 'sums.c:26: error[race]'

    edit sums.c 's/sums\[0\] > 0/sums[0] < 0/'
    ends cpu Failed
    says '"sums[0] < 0 && sums[0] < THREADS": false at'

    edit sums.c 's/int warp = 1/int warp = 2/'
    ends cpu Passed
    ends replay Failed
    says "\"sums\", schedule seed 1: the emulator's outputs differ from the GPU's"
    says '  word 3: GPU '

    edit sums.c 's/% 1000/% 999/'
    ends replay Failed
    says 'the GPU was given other inputs'
    says "record it again with cmake --build '$scratch/my build' --target sums_record"

    edit sums.c 's/dw_difftest_output(test, "sums", NULL/dw_difftest_input(test, "sums", values/'
    ends cpu Failed
    says 'it has no dw_difftest_output'

    edit sums.c 's/read(test, args.sums/read(test, values/'
    ends cpu Failed
    says 'not the start of an input or an output'

    edit sums.c 's/^DW_DIFFTEST(random_values)/void forgotten(dw_difftest *test)/'
    ends cpu Failed
    says 'define no test'
}

lose_the_recording() {
    rm -r "my project/recordings"
    edit sums.c ''
    ends replay Skipped
    says "there is no recording $scratch/my project/recordings/sums/random_values.txt"
    says "make it on a Hopper GPU with cmake --build '$scratch/my build' --target sums_record"

    if "$cmake" --build "my build" --target sums_record >log 2>&1; then
        fail 'recording succeeds without a GPU'
    fi
    says 'nvcc was not found'

    edit CMakeLists.txt 's/SOURCES sums.c/& REQUIRE_RECORDINGS/'
    ends replay Failed
    says 'No such file or directory'
}

if [ "$route" = find_package ]; then
    "$cmake" --install "$drywarp_build" --prefix "$scratch/first place" >log
    mv "first place" "second place"
    set -- "$@" "-DCMAKE_PREFIX_PATH=$scratch/second place"
else
    set -- "$@" "-DDRYWARP_SOURCE=$source"
fi
if [ "$nvcc" = without-nvcc ]; then
    set -- "$@" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
fi
"$cmake" -S "my project" -B "my build" "-DROUTE=$route" "$@"
"$cmake" --build "my build" --target sums

ends cpu Passed
ends replay Passed
says 'random_values: passed: 5 outputs equal those recorded on NVIDIA'
if [ "$nvcc" = with-nvcc ]; then
    ends live 'Passed|Skipped'
    grep -Eq 'just computed|no usable GPU|needs a Hopper GPU' log || fail 'the GPU program did not run'
    exit 0
fi
ends live Skipped
says 'nvcc was not found'
if [ "$route" = find_package ]; then
    make_mistakes
    lose_the_recording
fi
