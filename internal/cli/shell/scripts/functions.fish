function git_shepherd_follow --description 'Run a command, then change to the folder that git-shepherd asked for'
    set -l file (command mktemp -t git-shepherd.XXXXXX)
    GIT_SHEPHERD_MOVE_FILE=$file $argv
    set -l code $status
    test -n "$file"; or return $code
    set -l move (string split0 <$file)
    command rm -f -- $file
    if set -q move[3]
        cd $move[1]; or return 2
        set -e GIT_SHEPHERD_PORT
        test $move[3] = 0; or set -gx GIT_SHEPHERD_PORT $move[3]
        test -z "$GIT_SHEPHERD_SESSION"; or set -gx GIT_SHEPHERD_SESSION $move[2]
    end
    return $code
end

# A git function of the user's own keeps working.
if not functions -q git_shepherd_git
    if functions -q git
        functions -c git git_shepherd_git
    else
        function git_shepherd_git
            command git $argv
        end
    end
end

function git
    if contains -- shepherd $argv
        git_shepherd_follow git_shepherd_git $argv
    else
        git_shepherd_git $argv
    end
end

function git-shepherd
    git_shepherd_follow env git-shepherd $argv
end
