# Completion of rkit's tools for fish. Each tool works out its own candidates, and fish quotes them.

function __rkit_answer
    set -l before (commandline --current-process --tokenize --cut-at-cursor)
    set -l after (commandline --current-process --tokenize)
    set -e after[1..(count $before)]
    set -l typed (commandline --current-token --cut-at-cursor | string unescape)
    test -n "$typed"; and set -e after[1]
    set -l tool (string replace --regex '^~/' "$HOME/" -- $before[1])
    type --query $tool; or return
    $tool --complete (math (count $before) - 1) $before[2..] "$typed" $after 2>/dev/null </dev/null
end

function __rkit_offers_files
    set -l answer (__rkit_answer)
    test "$answer[1]" = files
end

function __rkit_candidates
    set -l answer (__rkit_answer)
    string join -- \n $answer[2..]
end

# This file is installed under each tool's name, so fish may read it more than once.
if not set --query __rkit_loaded
    set --global __rkit_loaded
    for tool in rcmp rcollide rconv rdyn rfk rgait rik rjac rlqr rmodel rmotor rpd rplan rplot rsmooth rtraj
        complete --command $tool --no-files --arguments '(__rkit_candidates)'
        complete --command $tool --condition __rkit_offers_files --force-files
    end
end
