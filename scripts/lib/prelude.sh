# shellcheck shell=bash
# What ./quern and the scripts share. Source it; it works with bash 3.2 and later.
set -euo pipefail

root=$(CDPATH='' cd -P -- "${BASH_SOURCE[0]%/*}/../.." && pwd -P)
export QUERN_CORPUS=${QUERN_CORPUS:-$root/.cache/corpus}
export QUERN_PEERS=${QUERN_PEERS:-$root/.cache/peers}

say() { printf 'quern: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

# Runs a command as root where that needs no password, and fails otherwise.
as_root() {
    if [ "$EUID" = 0 ]; then "$@"; else have sudo && sudo -n "$@"; fi
}

is_jdk_25() {
    local line
    [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
    while IFS= read -r line; do
        if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
            [ "${BASH_REMATCH[1]}" -ge 25 ]
            return
        fi
    done <"$1/release"
    return 1
}

# Points JAVA_HOME at a JDK 25 or later, whatever the default java is.
find_jdk() {
    local home
    for home in "${JAVA_HOME:-/nonexistent}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* \
        {,~}/Library/Java/JavaVirtualMachines/*/Contents/Home \
        /{opt/homebrew,usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        ~/.sdkman/candidates/java/* ~/.jdks/* ~/.asdf/installs/java/* \
        ~/.local/share/mise/installs/java/* /opt/* /opt/java/*; do
        if is_jdk_25 "$home"; then
            export JAVA_HOME=$home
            return
        fi
    done
    home=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p') || true
    is_jdk_25 "$home" || die "no JDK 25 or later was found; install one, or set JAVA_HOME to it"
    export JAVA_HOME=$home
}

maven() {
    have mvn || die "building needs Maven; install it so that 'mvn' is on the PATH"
    # These spare the user Maven's own warnings and colour codes, and speed up so short a run.
    local options="--sun-misc-unsafe-memory-access=allow -Djansi.noreset=true -XX:TieredStopAtLevel=1"
    (cd "$root" && MAVEN_OPTS="$options ${MAVEN_OPTS:-}" mvn --batch-mode --no-transfer-progress "$@")
}

# In the C locale, Java cannot open a file whose name is not ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX) export LC_ALL=C.UTF-8 ;;
esac
