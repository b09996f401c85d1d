# Installed once for each tool, under the tool's name. The
# words come from its --help.

set -l tool (basename (status filename) .fish)

function __ptx_rules
    echo all
    ptx-lint --no-config --list-rules | awk '{ print $1; print $2 }'
end

for line in ($tool --help)
    if set -l found (string match -r -- '^  ([a-z]+) .*  (.*)' $line)
        complete -c $tool -f -n __fish_use_subcommand -a $found[2] -d $found[3]
    else if set -l found (string match -r -- '^ +(?:-., )?--([a-z-]+)(=?)\S* *(.*)' $line)
        set -l value
        switch $found[2]$found[3]
            case format=
                set value -xa (string match -ar -- '\b(?:text|json|sarif|github|baseline)\b' $line | xargs)
            case check=
                set value -xa 'all none out-of-bounds misaligned uninitialized race sync deadlock trap'
            case locations=
                set value -xa 'ptx source'
            case enable= disable= deny= fail-on= explain=
                set value -xa '(__fish_complete_list , __ptx_rules)'
            case config= baseline= exclude= limits= output=
                set value -r
            case '*='
                set value -x
        end
        complete -c $tool -l $found[2] -d "$found[4]" $value
    end
end
