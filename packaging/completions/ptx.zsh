#compdef ptxfmt ptx-lint ptx-link ptx-lsp ptx-elf ptx-inspect ptx-run
# The words come from each tool's --help.

local tool=$words[1] line action
local -a specs subcommands match mbegin mend

_ptx_rules() {
    _values -s , rule all ${(uf)"$($tool --no-config --list-rules | awk '{ print $1; print $2 }')"}
}

_ptx_files() {
    local -a binaries
    [[ $tool == *ptx-(lint|link|inspect) ]] && binaries=('*.(fatbin|o|a|so|so.*)' '*(-*)')
    [[ $tool == *ptx-run ]] && binaries=('*')
    _files -g "*.(ptx|cubin|elf) $binaries"
}

for line in ${(f)"$($tool --help)"}; do
    if [[ $line =~ '^  ([a-z]+) .*  (.*)' ]]; then
        subcommands+=("$match[1]:$match[2]")
    elif [[ $line =~ '^ +(-., )?(--[a-z-]+)(=?)([^ ]*) *(.*)' ]]; then
        case $match[2] in
        --format) action="($(grep -owE 'text|json|sarif|github|baseline' <<<$line | xargs))" ;;
        --check) action='(all none out-of-bounds misaligned uninitialized race sync deadlock trap)' ;;
        --locations) action='(ptx source)' ;;
        --enable | --disable | --deny | --fail-on | --explain) action=_ptx_rules ;;
        --config | --baseline | --exclude | --limits | --output) action=_files ;;
        *) action=' ' ;;
        esac
        specs+=("*${match[2]}${match[3]}[${match[5]//[\[\]]/}]${match[3]:+:${match[4]}:$action}")
    fi
done

if (($#subcommands)); then specs+=('1:command:{_describe command subcommands}'); fi
_arguments $specs '*:file:_ptx_files'
