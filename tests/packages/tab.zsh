# Presses tab after each LINE in a real zsh, which completes only at a terminal. Prints the offers, and then a line of @.
# usage: zsh -f tab.zsh PREFIX LINE...
zmodload zsh/zpty
export FOLDER=$1/share/zsh/site-functions OFFERS=$(mktemp) TERM=vt100
export SETUP='
fpath=($FOLDER $fpath)
autoload compinit && compinit -u -D
compadd() {
    local -a found
    if (( ! ${@[(I)-[ODA]]} )); then
        builtin compadd -O found "$@"
        print -rl -- ${(Q)found} >>$OFFERS
    fi
    builtin compadd "$@"
}
tab() {
    zle complete-word
    print @ >>$OFFERS
    BUFFER=
    print PRESSED
}
zle -N tab
bindkey ^I tab
unsetopt auto_list auto_menu
print READY
'
zpty shell zsh -fi
zpty -w shell 'eval $SETUP'
zpty -r shell seen '*READY*'
for line in "${@:2}"; do
    zpty -w -n shell "kerf $line"$'\t'
    zpty -r shell seen '*PRESSED*'
done
zpty -d shell
cat $OFFERS
rm $OFFERS
