# Usage: nm --portability --extern-only --defined-only OBJECT... | awk -f names.awk ALIASES -
# Writes a linker script that gives a stand-in's functions their other names. Code that is built
# with a default stream for each thread adds _ptsz or _ptds to the calls that touch a stream.
/^#/ { next }
FILENAME != "-" { stands_for[$1] = $2; next }
$2 == "T" && $1 ~ /^(__)?cu(da)?[A-Z]/ { stands_for[$1] = $1 }

END {
    for (name in stands_for) {
        if (stands_for[name] != name)
            print name " = " stands_for[name] ";"
        if (name ~ /_ptsz$/ || (name "_ptsz") in stands_for)
            continue
        if (name ~ /Async|Stream|Launch|Graph|EventRecord|Semaphore|Map|Unmap|EntryPoint/)
            print name "_ptsz = " stands_for[name] ";"
        else if (name ~ /Memcpy|Memset/)
            print name "_ptds = " stands_for[name] ";"
    }
}
