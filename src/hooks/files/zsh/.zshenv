# Sarkos points ZDOTDIR here. This gives it back, reads the user's own .zshenv, and adds hooks after all rc files.
if [[ -n ${SARKOS_ZDOTDIR-} ]]; then ZDOTDIR=$SARKOS_ZDOTDIR; else unset ZDOTDIR; fi

if [[ -o interactive && $$ == ${SARKOS_PANE_PID-} ]]; then
  function __sarkos_precmd {
    local code=$? flag=$SARKOS_RUN/$SARKOS_PANE folder=
    emulate -L zsh
    __sarkos_preexec
    if [[ -e $flag.cd ]]; then
      command rm -f -- $flag.cd
      builtin cd -- $SARKOS_CWD 2>/dev/null
    fi
    if [[ -e $flag.launch ]]; then
      autoload -Uz add-zle-hook-widget
      add-zle-hook-widget line-init __sarkos_launch
    fi
    [[ $PWD == *[[:cntrl:]]* ]] || folder=$PWD
    builtin printf '\033]7750;prompt;zsh;%s;%s\007' $code "$folder" >>$TTY
  }

  function __sarkos_preexec {
    [[ ! -e $SARKOS_RUN/$SARKOS_PANE.session ]] || source "$SARKOS_HOOKS/session.sh"
  }

  # Run from the line editor, because under Powerlevel10k's instant prompt a precmd hook has no terminal.
  function __sarkos_launch {
    emulate -L zsh
    [[ $CONTEXT == start && -e $SARKOS_RUN/$SARKOS_PANE.launch ]] || return 0
    BUFFER=' /bin/sh "$SARKOS_HOOKS/launch"'
    zle .accept-line
  }

  function __sarkos_install {
    source "$SARKOS_HOOKS/tidy.sh"
    source "$SARKOS_HOOKS/session.sh"
    unset PROMPT_COMMAND
    [[ $PWD == "$SARKOS_CWD" ]] || builtin cd -- "$SARKOS_CWD" 2>/dev/null
    [[ -z ${SARKOS_EXEC-} ]] || exec /bin/sh "$SARKOS_HOOKS/launch" <>$TTY >&0 2>&0
    precmd_functions+=(__sarkos_precmd)
    preexec_functions+=(__sarkos_preexec)
    __sarkos_precmd
  }

  # This fires after the rc files and the first precmd hooks, whatever they assign.
  zmodload zsh/sched && sched +0 __sarkos_install
fi

[[ ! -r ${ZDOTDIR-$HOME}/.zshenv ]] || source "${ZDOTDIR-$HOME}/.zshenv"
