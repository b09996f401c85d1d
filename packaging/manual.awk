# Usage: awk -f manual.awk HELP PAGE.in, where the file HELP holds what --help prints.
# Writes the man page, with the options of --help in place of its line @OPTIONS@.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return text
}

function end_option() {
    if (flags != "")
        options = options ".TP\n.B " roff(flags) "\n\\&" roff(toupper(substr(help, 1, 1)) substr(help, 2)) ".\n"
    flags = ""
}

NR == FNR && match($0, /^(  -., |      )--[^ ]+/) {
    end_option()
    if (heading != "")
        options = options ".SS " heading "\n"
    heading = ""
    flags = substr($0, 1, RLENGTH)
    help = substr($0, RLENGTH + 1)
    sub(/^ +/, "", flags)
    sub(/^ +/, "", help)
    next
}

NR == FNR && flags != "" && sub(/^ +/, " ") {
    help = help $0
    next
}

NR == FNR {
    end_option()
    heading = sub(/:$/, "") ? $0 : ""
    next
}

$0 == "@OPTIONS@" {
    printf "%s", options
    next
}

{ print }
