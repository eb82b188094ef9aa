# Writes the text of INPUT to OUTPUT as the C array dw_prelude.
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE ${OUTPUT} "const char dw_prelude[] = {${bytes}0};\n")
