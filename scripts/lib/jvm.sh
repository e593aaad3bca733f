# shellcheck shell=bash disable=SC2154
# Finds Java and starts Quern on it, in a checkout and in an archive alike. This runs before every
# command, so the usual path starts no other process. It works with bash 3.2 and later.

say() { printf 'quern: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

# is_java_25 FOLDER PROGRAM. Sets $java_version.
is_java_25() {
    local line
    [ -x "$1/bin/$2" ] && [ -r "$1/release" ] || return 1
    while IFS= read -r line; do
        if [[ $line == JAVA_VERSION=\"[0-9]* ]]; then
            java_version=${line//[!0-9.]/}
            [ "${java_version%%.*}" -ge 25 ]
            return
        fi
    done <"$1/release"
    return 1
}

# What a Java runtime is tied to: the system, the processor, and whether the C library is musl.
java_platform=${OSTYPE%%[-0-9]*}-$HOSTTYPE
[[ $OSTYPE != *musl* ]] || java_platform+=-musl

# find_java PROGRAM [FOLDER] points JAVA_HOME at a Java 25 or later that has the program, whatever
# the default java is. FOLDER comes next after the user's own choice.
find_java() {
    local home
    for home in "${JAVA_HOME:-/nonexistent}" "${2:-/nonexistent}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* \
        {,~}/Library/Java/JavaVirtualMachines/*/Contents/Home \
        /{opt/homebrew,usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        ~/.sdkman/candidates/java/* ~/.jdks/* ~/.asdf/installs/java/* \
        ~/.local/share/mise/installs/java/* /opt/* /opt/java/*; do
        if is_java_25 "$home" "$1"; then
            export JAVA_HOME=$home
            return
        fi
    done
    home=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p') || true
    is_java_25 "$home" "$1" || die "no JDK 25 or later was found; install one, or set JAVA_HOME to it"
    export JAVA_HOME=$home
}

# quern.cmd has its own copy. The JVM's own warnings would go to standard output, among the results.
jvm_options=(-XX:+UseSerialGC -XX:-UsePerfData -XX:MaxRAMPercentage=75 -XX:+UseCompressedOops
    -XX:InitialRAMPercentage=4 -Xss16m --enable-native-access=ALL-UNNAMED -Djava.awt.headless=true
    -Dquern.ownsJvm=true
    -Xlog:disable '-Xlog:all=warning,aot*=off,cds*=off,pagesize=off:stderr')

# Java opens files whose names are not ASCII only in a UTF-8 locale that is really installed.
case ${OSTYPE:-}:${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    linux*:C | linux*:POSIX | linux*:*.[Uu][Tt][Ff]*8) export LC_ALL=C.UTF-8 ;;
esac

# train CLASSPATH FILE ARGS... records the classes that a main class uses, as an ahead-of-time
# cache. The JVM does not notice every change to the jars, so FILE must be named after them.
train() {
    "$JAVA_HOME/bin/java" "${jvm_options[@]}" "-XX:AOTCacheOutput=$2.$$" -cp "$1" "${@:3}" &&
        sync "$2.$$" && touch -r "$2.$$" "$2.made" && mv "$2.$$" "$2"
    rm -f "$2.$$" "$2.$$.config"
    [ -f "$2" ]
}

# start_java CLASSPATH ARGS... replaces this process.
start_java() {
    local extra classpath=$1
    shift
    read -r -a extra <<<"${QUERN_JAVA_OPTIONS:-}"
    exec "$JAVA_HOME/bin/java" "${jvm_options[@]}" ${extra[@]+"${extra[@]}"} -cp "$classpath" "$@"
}

# start_quern CLASSPATH CACHE ARGS... replaces this process with the quern command. $root is the
# checkout or the unpacked archive.
start_quern() {
    local classpath=$1
    if [ -f "$2" ]; then
        # Moving the cache to a random address, and compiling what training found hot, cost more
        # than a short command gains.
        jvm_options+=("-XX:AOTCache=$2" -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0
            -XX:-AOTReplayTraining)
        # A damaged cache would crash the JVM, but checking takes too long for every start.
        [ ! "$2" -nt "$2.made" ] || jvm_options+=(-XX:+VerifySharedSpaces)
    fi
    [[ ${OSTYPE:-} != linux* ]] || jvm_options+=(-XX:+UseTransparentHugePages)
    # A compilation ends before the optimising JIT has paid its way. An interpreted kernel does not.
    [[ ${3:-} =~ ^(run|tune|test|devices)$ ]] || jvm_options+=(-XX:TieredStopAtLevel=1)
    if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ]; then jvm_options+=(-Dquern.progress=true); fi
    shift 2
    start_java "$classpath" "-Dquern.root=$root" dev.quern.cli.Main "$@"
}
