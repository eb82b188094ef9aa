#!/usr/bin/env bash
# FetchContent builds drywarp from a git URL, as a part of the user's project.
# shellcheck source=tests/package/user.sh
. "$(dirname "$0")/user.sh"
needs git

# The repository holds the files as they are now, committed or not.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
git init --quiet --initial-branch=release repository
cp -R "$SOURCE"/{CMakeLists.txt,cli,cmake,difftest,hw,include,sim} repository
git -C repository add --all
git -C repository -c user.name=test -c user.email=test@example.invalid commit --quiet -m Release

cmake -S "my project" -B "my build" "-DREPOSITORY=file://$scratch/repository" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
grep -q -- ' -O2 .*scheduler\.c' "my build/compile_commands.json" ||
    fail "the emulator would not be optimised"

# Without optimisation it builds in half the time.
build_project -DDRYWARP_FOLLOW_BUILD_TYPE=ON
drywarp="my build/_deps/drywarp-build/bin/drywarp"
check_program "$drywarp" "my build/reverse"
expect 0 'drywarp: proved' cmake --build "my build" --target check
check_command "$drywarp"

cmake --install "my build" --prefix "$scratch/my install"
[[ ! -e "my install" ]] || fail "drywarp added to the user's install"
