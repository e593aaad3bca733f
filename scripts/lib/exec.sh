# shellcheck shell=bash
# 'quern exec', which starts a JVM of its own only to check or to report. The launchers come here before they set any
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

# Runs a program as a child, and reports on it. It ends as the program did, but with status 1 if the
# debug device found bugs, or if a program that succeeded gave no capture.
quern_supervise() {
    local quern_child quern_status quern_count quern_signal quern_was_interrupted=1
    local quern_records
    quern_records=$(mktemp -d) || exit
    [[ $quern_records == /* ]] || quern_records=$PWD/$quern_records
    : >"$quern_records/findings"
    ! quern_finds_bugs || export "QUERN_FINDINGS=$quern_records/findings"
    [ ${#quern_reports[@]} = 0 ] ||
        export "QUERN_RECORDS=$quern_records" "QUERN_CAPTURES=${quern_captures# }"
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
    if [ ${#quern_reports[@]} != 0 ]; then
        "$BASH" "$quern_launcher" exec "--report-on=$quern_records" "${quern_reports[@]}" \
            </dev/null || [ "$quern_status" != 0 ] || quern_status=1
    fi
    quern_count=$(grep -vc '^ ' "$quern_records/findings")
    rm -rf "$quern_records"
    if [ -n "$quern_signal" ] && [ "$quern_status" = $((128 + $(kill -l "$quern_signal"))) ]; then
        trap - "$quern_signal"
        kill -s "$quern_signal" $$
    fi
    [ "$quern_count" -gt 0 ] || exit "$quern_status"
    echo "quern: findings of the debug device: $quern_count" >&2
    exit 1
}

quern_finds_bugs() {
    [[ ";${QUERN_DEVICES:-}" == *";debug"* ]]
}

# Makes a file a trace with no events, to which each process of the program then adds its own.
quern_start_trace() {
    if { [ -e "$1" ] && [ ! -f "$1" ]; } || ! { echo '{"traceEvents":[]}' >|"$1"; } 2>/dev/null; then
        echo "quern: error: cannot write the trace to '$1': it must be a regular file" \
            "in a writable folder" >&2
        exit 1
    fi
    if [[ $1 == /* ]]; then export "QUERN_TRACE=$1"; else export "QUERN_TRACE=$PWD/$1"; fi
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
    local quern_reports=() quern_captures='' quern_traces=() quern_checks=()
    [[ ${OSTYPE:-} == linux* ]] || return 0
    shift
    while [ $# -gt 1 ] && [[ $1 == -* ]]; do
        case $1 in
            --device) shift && quern_devices+=";$1" ;;
            --device=*) quern_devices+=";${1#*=}" ;;
            --as-gpu) quern_settings+=(QUERN_AS_GPU=1) ;;
            --strict) quern_settings+=(QUERN_STRICT=1) ;;
            --profile) quern_reports+=(--profile) ;;
            --trace) shift && quern_traces+=("$1") ;;
            --trace=*) quern_traces+=("${1#*=}") ;;
            --capture) set -- "$1=$2" "${@:3}" && continue ;;
            --capture=*)
                quern_reports+=("$1") quern_checks+=("$1")
                quern_captures+=" ${1#*=}"
                quern_captures=${quern_captures%%=*}
                ;;
            --) break ;;
            *) return ;;
        esac
        shift
    done
    if [ "${1:-}" = -- ]; then shift; elif [[ ${1:-} == -* ]]; then return; fi
    [ $# -gt 0 ] && [ ${#quern_traces[@]} -le 1 ] && [ -n "${quern_traces[0]--}" ] || return 0

    [ -z "$quern_devices" ] || quern_settings+=("QUERN_DEVICES=${quern_devices#;}")
    case $quern_devices in
        '' | ';cpu' | ';debug') ;;
        *) quern_checks+=("--device=${quern_devices#;}") ;;
    esac
    [ ${#quern_checks[@]} = 0 ] ||
        "$BASH" "$quern_launcher" exec --dry-run "${quern_checks[@]}" -- "$1" </dev/null || exit
    quern_require_program "$1"
    quern_folder=$("$BASH" "$quern_launcher" --driver-folder </dev/null) || exit

    # Khronos's loader would add the drivers in the first, and older releases need the slash.
    unset OCL_ICD_FILENAMES OCL_ICD_DEFAULT_PLATFORM
    export "OCL_ICD_VENDORS=$quern_folder/" "${quern_settings[@]}"
    [ ${#quern_traces[@]} = 0 ] || quern_start_trace "${quern_traces[0]}"
    if quern_finds_bugs || [ ${#quern_reports[@]} != 0 ]; then quern_supervise "$@"; fi
    exec -- "$@"
}
