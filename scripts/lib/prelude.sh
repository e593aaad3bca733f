# shellcheck shell=bash
# What ./quern and the scripts share. Source it; it works with bash 3.2 and later.
set -euo pipefail

root=$(CDPATH='' cd -P -- "${BASH_SOURCE[0]%/*}/../.." && pwd -P)
export QUERN_CORPUS=${QUERN_CORPUS:-$root/.cache/corpus}
export QUERN_PEERS=${QUERN_PEERS:-$root/.cache/peers}

# shellcheck source=scripts/lib/jvm.sh
. "$root/scripts/lib/jvm.sh"

# Runs a command as root where that needs no password, and fails otherwise.
as_root() {
    if [ "$EUID" = 0 ]; then "$@"; else have sudo && sudo -n "$@"; fi
}

find_jdk() { find_java javac; }

maven() {
    have mvn || die "building needs Maven; install it so that 'mvn' is on the PATH"
    # These spare the user Maven's own warnings and colour codes, and speed up so short a run.
    local options="--sun-misc-unsafe-memory-access=allow -Djansi.noreset=true -XX:TieredStopAtLevel=1"
    (cd "$root" && MAVEN_OPTS="$options ${MAVEN_OPTS:-}" mvn --batch-mode --no-transfer-progress "$@")
}
