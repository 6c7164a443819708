# shellcheck shell=bash
# usage: source outside.sh CHECKOUT BUILD_DIR
# Moves a test into an empty folder outside the checkout, which is removed when the test ends.

checkout=$1
build=$2
hidden=("$build" "$checkout")
# An LLVM from conda-forge lies within the checkout.
[[ $(command -v not) != "$checkout"/* ]] || hidden=("$build")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
cp -R "$checkout"/test/install/Inputs/{checked,consumer} "$checkout/examples/laplace.cu" .

# Installs, and then moves the tree to "moved prefix". No file of it may name the build folder.
install_and_move() {
  cmake --install "$build" --prefix installed >/dev/null &&
    mv installed "moved prefix" &&
    ! grep -rlF "$build/" "moved prefix"
}

# Runs a command for which the folders in $hidden are empty, where the system allows that.
isolated() {
  local unshare=(unshare --map-root-user --mount)
  if ! "${unshare[@]}" mount -t tmpfs none "$build" 2>/dev/null; then
    echo "note: without mount namespaces, ${hidden[*]} stay visible" >&2
    "$@"
    return
  fi
  # shellcheck disable=SC2016 # expanded by the inner shell
  "${unshare[@]}" bash -ec 'while [[ $1 != -- ]]; do mount -t tmpfs none "$1"; shift; done
    exec "${@:2}"' isolated "${hidden[@]}" -- "$@"
}
