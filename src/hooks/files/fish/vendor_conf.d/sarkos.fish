# fish finds this through XDG_DATA_DIRS.
if status is-interactive; and test "$fish_pid" = "$SARKOS_PANE_PID"
    set -g __sarkos_last 0

    function __sarkos_postexec --on-event fish_postexec
        set -g __sarkos_last $status
    end

    function __sarkos_preexec --on-event fish_preexec
        test -e "$SARKOS_RUN/$SARKOS_PANE.session"; and source "$SARKOS_HOOKS/session.fish"
    end

    # Only a key binding can start a job with job control in both fish 3 and 4. The daemon presses this private key
    # once the prompt is up, and never before.
    function __sarkos_wake
        if test -e "$SARKOS_RUN/$SARKOS_PANE.launch"
            commandline -r ' /bin/sh "$SARKOS_HOOKS/launch"'
            commandline -f execute
        else
            __sarkos_cd
            commandline -f repaint
        end
    end

    function __sarkos_cd
        test -e "$SARKOS_RUN/$SARKOS_PANE.cd"; or return
        command rm -f -- "$SARKOS_RUN/$SARKOS_PANE.cd"
        builtin cd "$SARKOS_CWD" 2>/dev/null
    end

    function __sarkos_install
        set -g __sarkos_ready
        source "$SARKOS_HOOKS/session.fish"
        set -e PROMPT_COMMAND
        if test "$ZDOTDIR" = "$SARKOS_HOOKS/zsh"
            set -e ZDOTDIR
            test -n "$SARKOS_ZDOTDIR"; and set -gx ZDOTDIR $SARKOS_ZDOTDIR
        end
        set -gx XDG_DATA_DIRS (string replace -- "$SARKOS_HOOKS:" '' "$XDG_DATA_DIRS")
        test "$PWD" = "$SARKOS_CWD"; or builtin cd "$SARKOS_CWD" 2>/dev/null
        test -n "$SARKOS_EXEC"; and exec /bin/sh "$SARKOS_HOOKS/launch"
        for mode in default insert
            if string match -q '3.*' $version
                bind -M $mode \e\[24\;8~ __sarkos_wake
            else
                bind -M $mode ctrl-alt-shift-f12 __sarkos_wake
            end
        end
    end

    function __sarkos_prompt --on-event fish_prompt
        set -q __sarkos_ready; or __sarkos_install
        __sarkos_cd
        printf '\e]7750;prompt;fish;%s;%s\a' $__sarkos_last (string match -rv '[[:cntrl:]]' -- $PWD)
    end
end
