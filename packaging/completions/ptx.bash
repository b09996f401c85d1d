# Completion of ptxfmt, ptx-lint, ptx-elf and ptx-inspect. The words come from each tool's --help.
# shellcheck shell=bash

# _ptx_values TOOL OPTION: fails if the option is not one that takes words from a list.
_ptx_values() {
    case $2 in
    --format) "$1" --help | grep -e --format= | grep -owE 'text|json|sarif|github|baseline' ;;
    --check) [[ $1 == *ptx-run ]] && echo all none out-of-bounds misaligned uninitialized race sync deadlock trap ;;
    --locations) echo ptx source ;;
    --enable | --disable | --deny | --fail-on | --explain)
        "$1" --no-config --list-rules | awk '{ print $1, $2 } END { print "all" }'
        ;;
    *) false ;;
    esac
}

# _ptx_takes_file TOOL OPTION FILE
_ptx_takes_file() {
    [[ -d ${3/#\~/$HOME} || $3 == *.@(ptx|cubin|elf) ]] ||
        [[ $1 == *ptx-run ]] ||
        [[ $2 == @(--config|--baseline|--exclude|--limits|-o|--output) ]] ||
        [[ $1 == *ptx-@(lint|link|inspect) && ($3 == *.@(fatbin|o|a|so|so.*) || -x ${3/#\~/$HOME}) ]]
}

_ptx_complete() {
    local tool=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    local words file listed=''

    # Bash splits `--format=json` into three words.
    if [[ $word == = ]]; then word=''; fi
    if [[ $option == = ]]; then option=${COMP_WORDS[COMP_CWORD - 2]}; fi

    if words=$(_ptx_values "$tool" "$option"); then
        listed=${word%"${word##*,}"}
    elif [[ $word == -* ]]; then
        words=$("$tool" --help | sed -nE 's/^ +(-., )?(--[a-z-]+=?).*/\2/p')
    elif [[ $COMP_CWORD == 1 ]]; then
        words=$("$tool" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
    fi
    if [[ -n $words ]]; then
        mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$words" -- "${word#"$listed"}" | sort -u)
        if [[ ${COMPREPLY[*]} == *= ]]; then compopt -o nospace 2>/dev/null || true; fi
        return
    fi

    COMPREPLY=()
    while IFS= read -r file; do
        if _ptx_takes_file "$tool" "$option" "$file"; then COMPREPLY+=("$file"); fi
    done < <(compgen -f -- "$word")
    compopt -o filenames 2>/dev/null || true
}

complete -F _ptx_complete ptxfmt ptx-lint ptx-link ptx-lsp ptx-elf ptx-inspect ptx-run
