# Takes the SSH agent and display that the daemon has now, except where the user has set another.
test -e "$SARKOS_RUN/$SARKOS_PANE.session"; and command rm -f -- "$SARKOS_RUN/$SARKOS_PANE.session"
test -r "$SARKOS_RUN/session"; and while read -l -d = name value
    set -l gave SARKOS_GAVE_$name
    test "$$name" = "$$gave"; or continue
    if test -n "$value"
        set -gx $name $value
        set -gx $gave $value
    else
        set -eg $name
        set -eg $gave
    end
end <"$SARKOS_RUN/session"
