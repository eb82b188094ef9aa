#!/bin/sh
# join_examples.sh OUTPUT DRYWARP...: writes all examples as one C file, each under names of its own.
set -eu
output=$1
shift
table=
for kind in $("$@" explain | cut -d ' ' -f 1); do
    for variant in faulty fixed; do
        suffix=$(echo "${kind}_$variant" | tr - _)
        program=$("$@" explain "$kind" "--$variant")
        echo "static int main_$suffix(void);"
        echo "#line 1 \"$kind-$variant.c\""
        printf '%s\n' "$program" | sed -E "s/\\b(main|example|arguments|storage)\\b/\\1_$suffix/g"
        table="$table{\"$kind\", \"$variant\", main_$suffix},"
    done
done >"$output.part"
echo "#define EXAMPLES $table" >>"$output.part"
mv "$output.part" "$output"
