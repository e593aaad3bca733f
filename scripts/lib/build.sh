# shellcheck shell=bash
# Builds Quern when its sources have changed, and runs its main classes.
#
# Each build goes into a new folder under .cache/build, and is published by a file named after a
# checksum of the sources. A published folder never changes, so a rebuild disturbs no running
# process, and its class cache cannot go stale.
# shellcheck source=scripts/lib/prelude.sh
. "${BASH_SOURCE[0]%/*}/prelude.sh"

builds=$root/.cache/build
jvm_options=(-XX:+UseSerialGC -XX:-UsePerfData -XX:MaxRAMPercentage=75 -Xss16m
    --enable-native-access=ALL-UNNAMED -Djava.awt.headless=true "-Dquern.root=$root")

# The checksum of all that a build depends on. Its class cache is tied to the JDK and the folder.
build_key() {
    cd "$root"
    {
        echo "$root"
        find pom.xml ./*/pom.xml ./*/src/main scripts/lib "$JAVA_HOME/release" -type f -exec cksum {} +
    } | cksum | tr -d ' \t'
}

# Sets $classpath for a module of $build. Fails if a jar has gone from Maven's repository.
find_classpath() {
    local jar jars
    [ -f "$build/$1/classpath" ] || return 1
    IFS=: read -r -a jars <"$build/$1/classpath" || true
    classpath=
    for jar in "${jars[@]}"; do
        [ -f "$jar" ] || return 1
        classpath+=$jar:
    done
    classpath+=$(shopt -s nullglob && printf '%s' "$build/$1/$1"-*.jar)
}

find_build() {
    [ -f "$builds/$key.key" ] && IFS= read -r build <"$builds/$key.key" && find_classpath "$1"
}

# Records the classes that a typical run loads. Without the record, Quern only starts more slowly.
cache_classes() {
    find_classpath quern-cli
    "$JAVA_HOME/bin/java" "${jvm_options[@]}" "-XX:ArchiveClassesAtExit=$build/classes.jsa" \
        -cp "$classpath" dev.quern.cli.Main run "$root/examples/saxpy.cl" \
        a=2 x=random:1024 y=zeros:1024 --print y >/dev/null 2>&1 || true
}

make_build() {
    say "building; this happens once for each change to the sources"
    find "$builds" -mindepth 1 -maxdepth 1 -mmin +120 ! -name lock -exec rm -rf {} +
    build=$(mktemp -d "$builds/XXXXXX")
    chmod a+rx "$build"
    if ! maven --quiet "-Dlauncher.folder=$build" -Dmaven.test.skip=true package; then
        rm -rf "$build"
        die "the build failed"
    fi
    cache_classes
    echo "$build" >"$build/key"
    mv "$build/key" "$builds/$key.key"
}

# Sets $build and $classpath for a module, building first if need be.
require_build() {
    find_jdk
    key=$(build_key)
    find_build "$1" && return
    mkdir -p "$builds"
    (
        # The lock only spares work: without it, each process makes a build of its own.
        if have flock; then flock 9; fi
        find_build "$1" || make_build
    ) 9>"$builds/lock" </dev/null >&2
    find_build "$1" || die "the build left no $1"
}

# run_main MODULE CLASS ARGS... replaces this process with a main class.
run_main() {
    local extra
    require_build "$1"
    if [ "$1" = quern-cli ] && [ -f "$build/classes.jsa" ]; then
        jvm_options+=("-XX:SharedArchiveFile=$build/classes.jsa" '-Xlog:cds*=off' '-Xlog:aot*=off')
    fi
    shift
    read -r -a extra <<<"${QUERN_JAVA_OPTIONS:-}"
    exec "$JAVA_HOME/bin/java" "${jvm_options[@]}" ${extra[@]+"${extra[@]}"} -cp "$classpath" "$@"
}
