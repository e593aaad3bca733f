# shellcheck shell=bash
# Builds Quern when its sources have changed, and runs its main classes.
#
# Each build goes into a new folder under .cache/build, and is published by a file named after a
# checksum of the sources. A published folder never changes, so a rebuild disturbs no running
# process, and its class cache cannot go stale.
# shellcheck source=scripts/lib/prelude.sh
. "${BASH_SOURCE[0]%/*}/prelude.sh"
# shellcheck source=scripts/lib/driver.sh
. "$root/scripts/lib/driver.sh"

builds=$root/.cache/build
inputs=("$root"/pom.xml "$root"/{quern-*,dev/*}/pom.xml "$root"/{quern-*,dev/{accuracy,bench,fuzz,testing}}/src/main
    "$root"/scripts/lib)
# What Maven is asked for: only the modules that the command and the scripts run.
build_goals=(--projects 'quern-cli,dev/accuracy,dev/bench,dev/fuzz' --also-make package)

# The checksum of all that a build depends on. Its class cache is tied to the JDK and the folder.
build_key() {
    find "${inputs[@]}" "$JAVA_HOME/release" -type f -exec cksum {} + | sort | cksum | tr -d ' \t'
}

# Sets $classpath for a module of $build. Fails if a jar has gone from Maven's repository.
find_classpath() {
    local jar jars
    [ -f "$build/$1/classpath" ] || return 1
    IFS=: read -r -a jars <"$build/$1/classpath" || true
    classpath=
    for jar in "$build/$1/$1"-*.jar "${jars[@]}"; do
        [ -f "$jar" ] || return 1
        [[ $jar != *-sources.jar && $jar != *-javadoc.jar ]] || continue
        classpath+=${classpath:+:}$jar
    done
}

find_build() {
    [ -f "$builds/$key.key" ] && IFS= read -r build <"$builds/$key.key" && find_classpath "$1"
}

# Finds the last build used, if no input has been touched since. That is far quicker than a
# checksum. No tool can set a file's change time back, and a deletion changes its folder's.
find_recent_build() {
    local origin
    [ -f "$builds/recent" ] && { IFS= read -r key && IFS= read -r origin; } <"$builds/recent" &&
        [ "$origin" = "$root:$JAVA_HOME" ] &&
        [ -z "$(find "${inputs[@]}" "$JAVA_HOME/release" -cnewer "$builds/recent")" ] &&
        find_build "$1"
}

make_build() {
    say "building; this happens once for each change to the sources"
    # Someone may have the driver's folder in OCL_ICD_VENDORS.
    local kept=$builds/lock
    [ ! -d "$builds/driver" ] || kept=$builds/driver/..
    find "$builds" -mindepth 1 -maxdepth 1 -mmin +120 ! -name lock ! -name driver \
        ! -samefile "$kept" -exec rm -rf {} +
    build=$(mktemp -d "$builds/XXXXXX")
    chmod a+rx "$build"
    if ! maven --quiet "-Dlauncher.folder=$build" -Dmaven.test.skip=true "${build_goals[@]}"; then
        rm -rf "$build"
        die "the build failed"
    fi
    [ "$key" = "$(build_key)" ] || die "the sources changed during the build; try again"
    find_classpath quern-cli
    train "$classpath" "$build/classes.aot" dev.quern.cli.Training >"$build/training.log" 2>&1 ||
        say "commands will start slowly, since no class cache was made; see $build/training.log"
    echo "$build" >"$build/key"
    mv "$build/key" "$builds/$key.key"
}

# Sets $build and $classpath for a module, building first if need be.
require_build() {
    local draft=$builds/recent.$$ started=$builds/started.$$
    find_jdk
    find_recent_build "$1" && return
    if ! { mkdir -p "$builds" && touch "$started"; } 2>/dev/null; then
        key=$(build_key)
        find_build "$1" || die "cannot build, since $builds is not writable"
        return
    fi
    key=$(build_key)
    find_build "$1" || (
        # The lock only spares work: without it, each process makes a build of its own.
        if have flock; then flock 9; fi
        find_build "$1" || make_build
    ) 9>"$builds/lock" </dev/null >&2 || exit
    find_build "$1" || die "the build left no $1"
    printf '%s\n' "$key" "$root:$JAVA_HOME" >"$draft"
    touch -r "$started" "$draft"
    mv "$draft" "$builds/recent"
    rm "$started"
}

# Sets $library to the OpenCL driver of $build, compiling it if need be.
require_library() {
    local version=${classpath%%.jar:*}
    library=$build/driver/$driver_library
    [ ! -f "$library" ] || return 0
    mkdir -p "$build/driver" || die "cannot build the OpenCL driver"
    compile_driver "$root/quern-driver/src/main/c/icd.c" "${version##*/quern-cli-}" "$build/driver"
}

# Prints the driver's folder. It is a link, which leads to the last build that was asked for it.
print_driver() {
    local folder=$build/driver
    [ -f "$folder/done" ] || (
        if have flock; then flock 9; fi
        [ ! -f "$folder/done" ] || exit 0
        [ ! -t 2 ] || say "building the OpenCL driver"
        require_library
        describe_driver "$classpath" "$folder"
        train_driver "$classpath" "$folder" ||
            say "programs will start slowly, since no class cache was made; see $folder/training.log"
        touch "$folder/done"
    ) 9>"$builds/lock" >&2
    if [ ! "$builds/driver" -ef "$folder" ]; then
        ln -s "$folder" "$builds/driver.$$"
        mv -T "$builds/driver.$$" "$builds/driver"
    fi
    echo "$builds/driver"
}

# run_main MODULE CLASS ARGS... replaces this process with a main class.
run_main() {
    require_build "$1"
    if [ "$1" != quern-cli ]; then
        # PoCL drops files in its working directory. Java still resolves paths from the caller's.
        jvm_options+=("-Duser.dir=$PWD")
        mkdir -p "$root/.cache/scratch" && cd "$root/.cache/scratch"
    fi
    shift
    start_java "$classpath" "-Dquern.root=$root" "$@"
}
