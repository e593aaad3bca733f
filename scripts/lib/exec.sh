# shellcheck shell=bash
# 'quern exec', which starts no JVM of its own. The launchers come here before they set any
# variable, and every name here starts with quern_, so the program gets the caller's environment.

# Whether this process is in the foreground of a terminal, which then signals the program as well.
quern_is_foreground() {
    local quern_status
    read -r quern_status </proc/$$/stat
    # shellcheck disable=SC2086
    set -- ${quern_status##*) }
    [ "$3" = "$6" ]
}

quern_forward() {
    quern_signal=$1
    quern_was_interrupted=1
    if [[ $1 == INT || $1 == QUIT ]] && quern_is_foreground; then return; fi
    kill -s "$1" "$quern_child" 2>/dev/null
}

# Runs a program as a child, and ends as it did, but with status 1 if the debug device found bugs.
quern_supervise() {
    local quern_child quern_status quern_count quern_signal quern_was_interrupted=1
    QUERN_FINDINGS=$(mktemp) || exit
    export QUERN_FINDINGS
    # The shell would give a background job no input, and have it ignore these signals.
    (trap - INT QUIT && exec -- "$@") <&0 &
    quern_child=$!
    for quern_signal in HUP INT QUIT TERM USR1 USR2 ALRM; do
        # shellcheck disable=SC2064
        trap "quern_forward $quern_signal" "$quern_signal"
    done
    quern_signal=
    while [ -n "$quern_was_interrupted" ]; do
        quern_was_interrupted=
        wait "$quern_child" 2>/dev/null
        quern_status=$?
    done
    quern_count=$(wc -l <"$QUERN_FINDINGS")
    rm -f "$QUERN_FINDINGS"
    if [ -n "$quern_signal" ] && [ "$quern_status" = $((128 + $(kill -l "$quern_signal"))) ]; then
        trap - "$quern_signal"
        kill -s "$quern_signal" $$
    fi
    [ "$quern_count" -gt 0 ] || exit "$quern_status"
    echo "quern: findings of the debug device: $quern_count" >&2
    exit 1
}

quern_require_program() {
    if [[ $1 == */* && -e $1 ]]; then
        [ -f "$1" ] && [ -x "$1" ] && return
        echo "quern: error: cannot run '$1': it is not an executable file" >&2
        exit 126
    fi
    type -P -- "$1" >/dev/null && return
    echo "quern: error: cannot run '$1': there is no such program" >&2
    exit 127
}

# quern_exec LAUNCHER ARGS... runs the program, or returns so that Java gives help or names the
# mistake.
quern_exec() {
    local quern_launcher=$1 quern_devices='' quern_folder quern_settings=()
    [[ ${OSTYPE:-} == linux* ]] || return 0
    shift
    while [ $# -gt 1 ] && [[ $1 == -* ]]; do
        case $1 in
            --device) shift && quern_devices+=";$1" ;;
            --device=*) quern_devices+=";${1#*=}" ;;
            --as-gpu) quern_settings+=(QUERN_AS_GPU=1) ;;
            --strict) quern_settings+=(QUERN_STRICT=1) ;;
            --) break ;;
            *) return ;;
        esac
        shift
    done
    if [ "${1:-}" = -- ]; then shift; elif [[ ${1:-} == -* ]]; then return; fi
    [ $# -gt 0 ] || return 0

    [ -z "$quern_devices" ] || quern_settings+=("QUERN_DEVICES=${quern_devices#;}")
    case $quern_devices in
        '' | ';cpu' | ';debug') ;;
        *)
            "$BASH" "$quern_launcher" exec --dry-run "--device=${quern_devices#;}" -- "$1" \
                </dev/null || exit
            ;;
    esac
    quern_require_program "$1"
    quern_folder=$("$BASH" "$quern_launcher" --driver-folder </dev/null) || exit

    # Khronos's loader would add the drivers in the first, and older releases need the slash.
    unset OCL_ICD_FILENAMES OCL_ICD_DEFAULT_PLATFORM
    export "OCL_ICD_VENDORS=$quern_folder/" "${quern_settings[@]}"
    [[ ";${QUERN_DEVICES:-}" != *";debug"* ]] || quern_supervise "$@"
    exec -- "$@"
}
