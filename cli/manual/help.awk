# Turns a --help text into roff. Empty lines part its paragraphs. One that begins with "Usage" or
# "Example" is kept as it is; in others, an indented line is a term, a gap and its text.

function escaped(text) {
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    while (sub(/`/, "\\fB", text))
        sub(/`/, "\\fR", text)
    return "\\&" text
}

function end_paragraph() {
    if (state == "verbatim")
        print ".fi"
    state = ""
}

/^$/ { end_paragraph(); next }

/^(Usage|Example)/ {
    print (NR > 1 ? ".PP\n.nf" : ".nf")
    state = "verbatim"
}

state == "verbatim" { print escaped($0); next }

/^  / && term_length($0) > 0 {
    print ".TP\n\\fB" escaped(substr($0, 3, term_length($0))) "\\fR"
    text = substr($0, 3 + term_length($0))
    sub(/^ +/, "", text)
    print escaped(text)
    state = "list"
    next
}

{
    if (state != "text")
        print ".PP"
    sub(/^ +/, "")
    print escaped($0)
    state = "text"
}

# The term runs to the last gap, since it may hold gaps of its own. 0 if there is none.
function term_length(line) {
    return match(substr(line, 3), /^.*[^ ]  /) ? RLENGTH - 2 : 0
}

END { end_paragraph() }
