#!/usr/bin/env bash
# Usage: circles.sh OBJECT...
# Fails if the files or the rooms of a folder under src/ depend on each other in a circle. A file
# is NAME.c with its NAME.h. It depends on what it includes, and on what defines the symbols that its
# object uses, so a shared header hides nothing.
set -euo pipefail
export LC_ALL=C

{
    grep -rE --include='*.'{c,h,def,re,y} '^\s*#\s*include\s*"' src | sort |
        sed -E 's|^src/([^:]*):[^"]*"([^"]*)".*|include \1 \2|'
    nm --print-file-name --portability --extern-only "$@" |
        sed -E 's#^.*obj/(src|gen)/([^:]*): (\S+) (\S).*#symbol \2 \3 \4#'
} | awk -f "$(dirname "$0")/circles.awk"
