#!/bin/sh
# Usage: write.sh OUTPUT [EMULATOR...] DRYWARP
#
# Writes the man page: drywarp.1.in, with each @PART@ replaced by what the command itself prints.
set -eu
here=$(dirname "$0") output=$1
shift

as_roff() { awk -f "$here/help.awk"; }

commands() {
    help=$("$@" --help)
    for command in $(echo "$help" | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
        echo ".SH \"DRYWARP $(echo "$command" | tr '[:lower:]' '[:upper:]')\""
        text=$("$@" "$command" --help)
        printf '%s\n' "$text" | as_roff
    done
}

version=$("$@" --version)
mkdir -p "$(dirname "$output")"
while IFS= read -r line; do
    case $line in
    @TITLE@) echo ".TH DRYWARP 1 \"\" \"$version\" \"User Commands\"" ;;
    @OVERVIEW@) "$@" --help | sed -n '/^Commands:/,$p' | as_roff ;;
    @COMMANDS@) commands "$@" ;;
    @FINDINGS@) "$@" explain | sed 's/^[a-z-]*/  & /' | as_roff ;;
    *) printf '%s\n' "$line" ;;
    esac
done <"$here/drywarp.1.in" >"$output.part"
mv "$output.part" "$output"
