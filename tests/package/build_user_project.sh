#!/bin/sh
# Usage: build_user_project.sh CMAKE install|source DRYWARP_BUILD_DIRECTORY [CMAKE OPTION...]
#
# Builds user_project/ outside the tree, under a path with spaces, and runs it. The install route
# first installs drywarp, and then moves the install.
set -eu
cmake=$1 route=$2 drywarp_build=$3
shift 3

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")/user_project" "$scratch/my project"
cd "$scratch"

if [ "$route" = install ]; then
    "$cmake" --install "$drywarp_build" --prefix "$scratch/first place"
    mv "first place" "second place"
    set -- "$@" "-DCMAKE_PREFIX_PATH=$scratch/second place"
    drywarp="second place/bin/drywarp"
else
    drywarp="my build/drywarp/bin/drywarp"
fi
"$cmake" -S "my project" -B "my build" "$@"
"$cmake" --build "my build"

output=$("$drywarp" run "my build/reverse")
test "$output" = "reversed on sim: 63 ... 0"

# Only the hooks can see this plain store, so it shows that the kernel got its flags.
status=0
"$drywarp" run "my build/reverse" --overrun 2>report || status=$?
cat report
test $status = 66
grep -q 'error\[' report

# The command finds the program that runs PTX files, and that finds the library.
printf '.version 8.0\n.target sm_80\n.address_size 64\n.entry k() { ret; }\n' >k.ptx
DRYWARP_CACHE_DIR=$scratch/cache "$drywarp" run k.ptx --block 1

# It finds the stand-ins for CUDA too, and they find the library.
for major in 12 13; do
    "$drywarp" run env LD_PRELOAD=libcudart.so.$major echo loaded 2>report >output || true
    test "$(cat output)" = loaded && ! grep libcudart report || exit 1
done

"$cmake" --build "my build" --target check
