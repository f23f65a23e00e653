# Takes back the variables that lead each kind of shell to its hook, now that the rc files have settled on one.
if [ "${ZDOTDIR-}" = "$SARKOS_HOOKS/zsh" ]; then
  if [ -n "${SARKOS_ZDOTDIR-}" ]; then ZDOTDIR=$SARKOS_ZDOTDIR; else unset ZDOTDIR; fi
fi
case ${XDG_DATA_DIRS-} in
  "$SARKOS_HOOKS":*) XDG_DATA_DIRS=${XDG_DATA_DIRS#"$SARKOS_HOOKS":} ;;
esac
