#!/usr/bin/env bash
# The .deb's files work, and it asks for what they need. The system is left as it is.
# shellcheck source=tests/package/user.sh
. "$(dirname "$0")/user.sh"
needs dpkg-shlibdeps dpkg-checkbuilddeps file

cpack --config "$BUILD/CPackConfig.cmake" -G DEB -B "$scratch/packages"
deb=$(echo packages/drywarp_"$VERSION"_*.deb)
dpkg-deb --raw-extract "$deb" "my root"
check_install "$scratch/my root/usr"
gzip --test "my root/usr/share/man/man1/drywarp.1.gz"

depends=$(dpkg-deb --field "$deb" Depends)
dpkg-checkbuilddeps -I -d "$depends" /dev/null
expect 0 'gcc \| clang' echo "$depends"
if grep -Ei 'cuda|nvidia' - "my root/DEBIAN/shlibs" <<<"$depends"; then
    fail "the package takes the stand-ins for CUDA's libraries"
fi

# Each library that a file needs is in the package, or in one that it depends on.
needed=$(dynamic_sections "my root/usr" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' | sort -u)
expect 0 '^libc\.so' echo "$needed"
for library in $needed; do
    if [[ -z $(find "my root" -name "$library") ]]; then
        owners=$(dpkg-query --search "*/$library" | cut -d: -f1)
        grep -qwF "$owners" <<<"$depends" || fail "nothing in '$depends' holds $library"
    fi
done
