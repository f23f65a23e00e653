# The prompt hook for bash 3.2 and later. The rc file sources it. So does an exported PROMPT_COMMAND, which is how it
# reaches a bash that the user's rc files start with `exec`.

function __sarkos_status {
  __sarkos_last=$?
  return "$__sarkos_last"
}

function __sarkos_session {
  [[ -n ${__sarkos_ready-} && ! -e $SARKOS_RUN/$SARKOS_PANE.session ]] || . "$SARKOS_HOOKS/session.sh"
}

function __sarkos_prompt {
  local flag="$SARKOS_RUN/$SARKOS_PANE" status=${__sarkos_last-0} folder=
  __sarkos_session
  if [[ -z ${__sarkos_ready-} || -e $flag.cd ]]; then
    [[ -e $flag.cd ]] && command rm -f -- "$flag.cd"
    [[ $PWD == "$SARKOS_CWD" ]] || builtin cd -- "$SARKOS_CWD" 2>/dev/null
  fi
  __sarkos_ready=1
  [[ -n ${SARKOS_EXEC-} ]] && exec /bin/sh "$SARKOS_HOOKS/launch"
  if [[ -e $flag.launch ]]; then
    /bin/sh "$SARKOS_HOOKS/launch"
    status=$?
  fi
  [[ $PWD == *[[:cntrl:]]* ]] || folder=$PWD
  builtin printf '\033]7750;prompt;bash;%s;%s\007' "$status" "$folder"
  return "$status"
}

function __sarkos_install {
  local inherited='. "$SARKOS_HOOKS/prompt.bash"' first=${PROMPT_COMMAND-}
  export -n PROMPT_COMMAND
  PROMPT_COMMAND=${first//"$inherited"/__sarkos_status}
  . "$SARKOS_HOOKS/tidy.sh"
  [[ $$ == "${SARKOS_PANE_PID-}" && $PROMPT_COMMAND != *__sarkos_prompt* ]] || return 0
  trap __sarkos_session URG
  PROMPT_COMMAND=__sarkos_status$'\n'$PROMPT_COMMAND
  # The launch comes last, so that the user's own hooks, such as direnv's, have set the environment.
  if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) && [[ -n ${PROMPT_COMMAND[1]+set} ]]; then
    PROMPT_COMMAND+=(__sarkos_prompt)
  else
    PROMPT_COMMAND=$PROMPT_COMMAND$'\n'__sarkos_prompt
  fi
  [[ -n ${__sarkos_in_rc-} ]] || __sarkos_prompt
}

__sarkos_install
unset -f __sarkos_install
unset __sarkos_in_rc
