#!/bin/sh
# Usage: run.sh [run|profile|tune] [OPTIONS] [NAME=VALUE]...
# Gives the arguments in command.txt, and then yours, to that command of Quern's, in this folder.
# Yours replace its own choice of an argument, a macro, the device or the range.
# NAME.npy is an input, NAME.expected.npy what the program's launch gave, and NAME.out.npy what
# this gives. The launcher is $QUERN, or the one that made the capture, or the one on the PATH.
launcher=@LAUNCHER@
[ -x "$launcher" ] || launcher=quern
launcher=${QUERN:-$launcher}
case $launcher in /*) ;; */*) launcher=$PWD/$launcher ;; esac
CDPATH='' cd -- "$(dirname -- "$0")" || exit
verb=run
case ${1:-} in run | profile | tune) verb=$1 && shift ;; esac

replaced=' '
previous=
for word; do
    case $previous:$word in
        --save:*) ;;
        -D:*) replaced="$replaced-D${word%%=*} " ;;
        *:-* | *=*) replaced="$replaced${word%%=*} " ;;
    esac
    previous=$word
done

count=$#
quern() {
    shift
    own=$(($# - count))
    previous=
    for word; do
        shift
        own=$((own - 1))
        if [ "$own" -ge 0 ] && [ "$previous" != --save ] && [ "${word%%=*}" != "$word" ]; then
            case $replaced in *" ${word%%=*} "*) continue ;; esac
        fi
        previous=$word
        set -- "$@" "$word"
    done
    [ "$verb" = run ] || exec "$launcher" "$verb" "$@"
    for expected in *.expected.npy; do rm -f -- "${expected%.expected.npy}.out.npy"; done
    "$launcher" run "$@" || exit
}
eval "$(cat command.txt)" '"$@"'

for expected in *.expected.npy; do
    result=${expected%.expected.npy}.out.npy
    [ -f "$result" ] || continue
    if cmp -s -- "$expected" "$result"; then how='is byte for byte'; else how='differs from'; fi
    echo "$result $how the program's result, $expected" >&2
done
