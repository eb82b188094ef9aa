#!/bin/sh
# join_examples.sh DRYWARP OUTPUT: writes all examples as one C file, each under names of its own.
set -eu
table=
for kind in $("$1" explain | cut -d ' ' -f 1); do
    for variant in faulty fixed; do
        suffix=$(echo "${kind}_$variant" | tr - _)
        program=$("$1" explain "$kind" "--$variant")
        echo "static int main_$suffix(void);"
        echo "#line 1 \"$kind-$variant.c\""
        printf '%s\n' "$program" | sed -E "s/\\b(main|example|arguments|storage)\\b/\\1_$suffix/g"
        table="$table{\"$kind\", \"$variant\", main_$suffix},"
    done
done >"$2.part"
echo "#define EXAMPLES $table" >>"$2.part"
mv "$2.part" "$2"
