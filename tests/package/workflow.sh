#!/usr/bin/env bash
# Runs a job of examples/ci/drywarp.yml as far as it can run here. Usage: workflow.sh JOB
# shellcheck source=tests/package/user.sh
. "$(dirname "$0")/user.sh"
job=$1

# step NAME: runs that step's commands as GitHub does.
step() {
    local commands
    commands=$(sed -n "/^  $job:/,/^  [a-z]/p" "$SOURCE/examples/ci/drywarp.yml" |
        sed -n "/^      - name: $1$/,/^      [^ ]/s/^        \(run: |\?\|  \)//p")
    [[ -n $commands ]] || fail "the job '$job' has no step '$1'"
    PATH=$(paste -sd: "$GITHUB_PATH"):$PATH bash -e -c "$commands"
}

export RUNNER_TEMP="$scratch/runner temp" GITHUB_PATH=$scratch/path
touch "$GITHUB_PATH"
cd "my project"
mkdir .drywarp
ln -s "$SOURCE" .drywarp/source

# drywarp is configured, but the build that is here already saves compiling it again.
# shellcheck disable=SC2317 # the step calls it
cmake() { [[ $1 == --build ]] || command cmake "$@"; }
export -f cmake
step "Build drywarp"
unset -f cmake
rm -r .drywarp/build
ln -s "$BUILD" .drywarp/build

step "Install drywarp"
step "Build the project"

if [[ $job == gpu ]]; then
    # drywarp plays the GPU.
    export -f step fail
    export job
    expect 0 '^drywarp: proved: 1 launch' \
        "$RUNNER_TEMP/drywarp/bin/drywarp" run bash -c 'step "Run the tests on it"'
    exit
fi

expect 0 '^drywarp: proved' step "Check the kernels"
grep -qF '"results": []' drywarp.sarif || fail "the report of a clean run has results"

sed -i 's/dw_syncthreads();/dw_syncwarp(DW_FULL_MASK);/' reverse.c
step "Build the project"
expect 66 '^drywarp: failed' step "Check the kernels"
expect 0 '"ruleId": "race"' cat drywarp.sarif
expect 0 '"uri": "reverse.c"' cat drywarp.sarif
