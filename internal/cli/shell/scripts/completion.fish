function __git_shepherd_complete
    set -l typed (commandline -opc)
    set -l start (contains -i -- shepherd $typed; or echo 1)
    set -e typed[1..$start]
    set -l current (commandline -ct)
    set -l lines (command git-shepherd complete $typed "$current" 2>/dev/null)
    if test "$lines[1]" = :files
        __fish_complete_path "$current"
    else
        string join \n -- $lines
    end
end

complete -c git-shepherd -f -k -a '(__git_shepherd_complete)'
# Not every build of fish passes `git shepherd` on to git-shepherd's completion.
complete -c git -f -k -n '__fish_seen_subcommand_from shepherd' -a '(__git_shepherd_complete)'
