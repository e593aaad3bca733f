# shellcheck shell=bash
# Takes files out of Debian's packages without installing them. Source it after prelude.sh.

download_package() {
    (cd "$2" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$1")
}

# unpack_package PACKAGE FOLDER TAR-ARGUMENTS...: the package's file is left beside the new folder.
unpack_package() {
    local package=$1 folder=$2
    shift 2
    say "fetching $package"
    download_package "$package" "${folder%/*}" ||
        { as_root apt-get update -qq && download_package "$package" "${folder%/*}"; } ||
        die "cannot download $package"
    mkdir "$folder"
    dpkg-deb --fsys-tarfile "${folder%/*}/$package"_*.deb | tar -x -C "$folder" "$@"
}
