# shellcheck shell=bash disable=SC2154
# Makes the OpenCL driver's folder, and installs it, in a checkout and in an archive alike. The
# folder holds the library, its JVM's options and class cache, and the loader's .icd file.
# Source jvm.sh first.

driver_library=libquern-opencl.so

# The JVM is a guest, and must leave the program's signals, limits and stack alone. The library
# hears of each safepoint through the log. Explicit null checks make no use of its fault handlers.
guest_options=(-Xrs -XX:+AllowUserSignalHandlers -XX:-MaxFDLimit -XX:+DisableAttachMechanism
    -XX:+SuppressFatalErrorMessage -Duser.language=en -Duser.country=US
    -XX:+UnlockExperimentalVMOptions -XX:+DisablePrimordialThreadGuardPages
    -XX:+UnlockDiagnosticVMOptions -XX:-ImplicitNullChecks
    -Xlog:vmthread=debug:file=/dev/null:none:filecount=0)
# The heap starts small and shrinks again. Quern's method handles are constants, and gain nothing
# from classes of their own.
guest_options+=(-Xms32m -XX:NewSize=12m -XX:-ShrinkHeapInSteps
    -Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1)

# Optimising Quern's compiler, and the collections that it uses, takes more processor time than it
# saves, and takes it from kernels. Code that is optimised may still inline those classes.
jit_directives=${BASH_SOURCE[0]%/*}/jit.json

# compile_driver SOURCE VERSION FOLDER. The library is never unloaded, since a JVM cannot be.
compile_driver() {
    local compiler
    read -r -a compiler <<<"${CC:-cc}"
    have "${compiler[0]}" ||
        die "building the OpenCL driver needs a C compiler; install one as 'cc', or set CC"
    "${compiler[@]}" -std=gnu11 -O2 -Wall -Wextra -shared -fPIC -fvisibility=hidden -pthread \
        "-DQUERN_VERSION=\"$2\"" -isystem "$JAVA_HOME/include" -isystem "$JAVA_HOME/include/linux" \
        -Wl,-z,nodelete -o "$3/$driver_library.$$" "$1" -ldl -lm ||
        die "the OpenCL driver did not compile"
    mv "$3/$driver_library.$$" "$3/$driver_library"
}

# write_lines FILE LINE... replaces a file that other processes may be reading.
write_lines() {
    printf '%s\n' "${@:2}" >"$1.$$" && mv "$1.$$" "$1"
}

# describe_driver CLASSPATH FOLDER [OPTION...] writes what the library and the loader read.
describe_driver() {
    write_lines "$2/jit.json" "$(<"$jit_directives")" &&
        write_lines "$2/jvm.options" "$JAVA_HOME/lib/server/libjvm.so" "$1" "${jvm_options[@]}" \
            "${guest_options[@]}" "-XX:CompilerDirectivesFile=$2/jit.json" "${@:3}" &&
        write_lines "$2/quern.icd" "$2/$driver_library"
}

# train_driver CLASSPATH FOLDER gives the driver a class cache. Without one it only starts slowly.
train_driver() {
    rm -f "$2/classes.aot"
    # A program's JVM compiles at once what this one compiled, which should be just the launch path.
    train "$1" "$2/classes.aot" "${guest_options[@]}" -XX:CompileThresholdScaling=20 \
        dev.quern.driver.Training "$2/$driver_library" </dev/null >"$2/training.log" 2>&1 || return
    describe_driver "$1" "$2" "-XX:AOTCache=$2/classes.aot" -XX:ArchiveRelocationMode=0
}

# install_driver LIBRARY CLASSPATH PREFIX installs a copy, which outlives rebuilds and the checkout.
# An archive's own Java, $own_java, is copied too.
install_driver() {
    local jar jars copies='' folder home=$3/opt/quern vendors=$3/etc/OpenCL/vendors
    umask 022
    { mkdir -p "$vendors" "$home" 2>/dev/null && [ -w "$vendors" ] && [ -w "$home" ]; } ||
        die "cannot write to $vendors and $home; run this as root, or see 'quern driver path'"
    folder=$(CDPATH='' cd -P -- "$home" && mktemp -d "$PWD/driver.XXXXXX")
    IFS=: read -r -a jars <<<"$2"
    for jar in "${jars[@]}"; do copies+=${copies:+:}$folder/${jar##*/}; done
    cp "$1" "${jars[@]}" "$folder"
    if [ "$JAVA_HOME" = "${own_java:-}" ]; then
        cp -R "$JAVA_HOME" "$folder/runtime"
        JAVA_HOME=$folder/runtime
    fi
    describe_driver "$copies" "$folder"
    train_driver "$copies" "$folder" || say "programs will start slowly; see $folder/training.log"
    chmod -R a+rX "$folder"
    write_lines "$vendors/quern.icd" "$folder/$driver_library"
    find "${folder%/*}" -maxdepth 1 -name 'driver.*' ! -samefile "$folder" -exec rm -rf {} +
    echo "installed $vendors/quern.icd"
}

uninstall_driver() {
    local icd=$1/etc/OpenCL/vendors/quern.icd
    if [ ! -e "$icd" ]; then
        say "$icd is not there, so there is nothing to remove"
        return
    fi
    rm -rf "$icd" "$1"/opt/quern/driver.* 2>/dev/null || die "cannot remove $icd; run this as root"
    rmdir "$1/opt/quern" 2>/dev/null || true
    echo "removed $icd"
}

# driver_command ARGS... does 'quern driver' and exits, or returns so that Java gives help or names
# the mistake. The launcher defines require_library, which sets $library, and print_driver.
driver_command() {
    local action='' prefix=''
    [[ ${OSTYPE:-} == linux* ]] || return 0
    while [ $# -gt 0 ]; do
        case $#:$1 in
            *:--prefix=*) prefix=${1#*=} ;;
            1:--prefix) return 0 ;;
            *:--prefix) shift && prefix=$1 ;;
            *) action+=/$1 ;;
        esac
        shift
    done
    case $action:$prefix in
        /install:*) require_library; install_driver "$library" "$classpath" "${prefix%/}" ;;
        /uninstall:*) uninstall_driver "${prefix%/}" ;;
        /path:) print_driver ;;
        *) return 0 ;;
    esac
    exit
}
