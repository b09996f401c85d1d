#!/usr/bin/env bash
# Usage: layers.sh LAYER...   (the layers of libptx, lowest first)
# Fails if a file includes a header that its place in the tree does not allow.
set -euo pipefail

layers=" $* "

# The folders, relative to src/, whose headers a file may include.
folders_allowed_in() {
    local folder
    folder=$(cut -d/ -f2 <<<"$1")
    case $1 in
    src/tools/ptx-run/guest/*) echo "cuda tools/common tools/ptx-run" ;;
    src/cuda/*) echo cuda ;;
    src/tools/*) echo "tools/common tools/$(cut -d/ -f3 <<<"$1")" ;;
    src/elf/*) echo "support dwarf elf" ;;
    src/exec/*) echo "$layers exec" ;;
    src/*) if [[ $layers == *" $folder "* ]]; then echo "${layers%%" $folder "*} $folder"; fi ;;
    esac
}

status=0
while read -r file; do
    allowed=$(folders_allowed_in "$file")
    while IFS=: read -r line directive; do
        header=${directive#*[\"<]}
        header=${header%%[\">]*}
        if [[ $directive != *\"* && ! -e src/$header ]]; then continue; fi
        for folder in $allowed; do
            if [[ $header == "$folder"/* && $header != *..* ]]; then continue 2; fi
        done
        echo "$file:$line: error: the layers do not allow including $header here"
        status=1
    done < <(grep -nE '^\s*#\s*include' "$file")
done < <(find include src examples -type f -regex '.*\.\(c\|h\|def\|re\|y\)' | sort)
exit $status
