#!/usr/bin/env bash
# The installed man page is sound, and shows all that --help and the kept lists do.
# shellcheck source=tests/package/user.sh
. "$(dirname "$0")/user.sh"
needs mandoc

install_and_move
page=$prefix/share/man/man1/drywarp.1
# The page has no date, so that a build can be reproduced.
if grep -v 'missing date' <(mandoc -T lint -W warning "$page"); then
    fail "mandoc finds fault with the page"
fi

squeezed() { sed 's/.\x08//g' | tr -d '`' | tr -s ' \n' ' '; }
text=$(mandoc -T ascii -O width=200 "$page" | squeezed)
shows() { [[ $text == *"$1"* ]] || fail "the page lacks '$1'"; }

shows "drywarp $VERSION"
kept=$(<"$here/../interface/kept/command.txt")
while read -r kind name; do
    case $kind in
    finding) shows " $name " ;;
    variable)
        flag=$(tr 'A-Z_' 'a-z-' <<<"${name#DRYWARP_}")
        grep -qx -- "flag run --$flag" <<<"$kept" || shows " $name "
        ;;
    command)
        help=$("$prefix/bin/drywarp" "$name" --help)
        expect 0 '^Examples?:' echo "$help"
        shows "$(squeezed <<<"$help")"
        ;;
    esac
done <<<"$kept"
