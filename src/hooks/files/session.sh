# Takes the SSH agent and display that the daemon has now, except where the user has set another. For bash and zsh.
function __sarkos_read_session {
  local line name gave
  [[ ! -e $SARKOS_RUN/$SARKOS_PANE.session ]] || command rm -f -- "$SARKOS_RUN/$SARKOS_PANE.session"
  [[ -r $SARKOS_RUN/session ]] || return 0
  while IFS= builtin read -r line; do
    name=${line%%=*}
    gave=SARKOS_GAVE_$name
    # Only names are evaluated, and those are the daemon's own.
    eval "[[ \${$name-} == \"\${$gave-}\" ]]" || continue
    if [[ -n ${line#*=} ]]; then export "$line" "SARKOS_GAVE_$line"; else unset "$name" "$gave"; fi
  done <"$SARKOS_RUN/session"
}
__sarkos_read_session
