#!/usr/bin/env bash
# Usage: layers.sh LAYER...   (the layers of libptx, lowest first)
# Fails if a file includes a header that its place in the tree does not allow.
set -euo pipefail

layers=" $* "

# Sets `allowed` to the folders, relative to src/, whose headers a file may include.
find_allowed() {
    local folder room
    IFS=/ read -r _ folder room _ <<<"$1"
    allowed=''
    case $1 in
    src/tools/ptx-run/guest/*) allowed="cuda tools/common tools/ptx-run" ;;
    src/cuda/*) allowed=cuda ;;
    src/tools/*) allowed="tools/common tools/$room" ;;
    src/elf/*) allowed="support dwarf elf" ;;
    src/exec/*) allowed="$layers exec" ;;
    src/*) if [[ $layers == *" $folder "* ]]; then allowed="${layers%%" $folder "*} $folder"; fi ;;
    esac
}

status=0
while IFS=: read -r file line directive; do
    header=${directive#*[\"<]}
    header=${header%%[\">]*}
    if [[ $directive != *\"* && ! -e src/$header ]]; then continue; fi
    find_allowed "$file"
    for folder in $allowed; do
        if [[ $header == "$folder"/* && $header != *..* ]]; then continue 2; fi
    done
    echo "$file:$line: error: the layers do not allow including $header here"
    status=1
done < <(grep -rnE --include='*.'{c,h,def,re,y} '^\s*#\s*include' include src examples | sort)
exit $status
