# shellcheck shell=bash
# What the scripts share. These functions keep off stdout and stdin, which belong to the program.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=${FILLNET_BUILD:-$root/build}

say() { echo "$(basename "$0"): $*" >&2; }
die() { say "$@"; exit 1; }

# install_packages JOB...: those of packages.txt that are missing.
install_packages() {
  # Other systems install them by hand, and CMake names any that is absent.
  command -v apt-get >/dev/null || return 0
  local job package missing=() as_root=()
  while read -r job package; do
    [[ -n $job && " $* " == *" $job "* ]] || continue
    # shellcheck disable=SC2016
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done <"$root/scripts/packages.txt"
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "first run, as root: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq </dev/null >&2 || say "going on with the old package lists"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# python_tools JOB: prints the folder of a virtual environment with JOB-requirements.txt installed.
python_tools() {
  local wanted=$root/scripts/$1-requirements.txt tools=${XDG_CACHE_HOME:-$HOME/.cache}/fillnet/$1
  if ! cmp -s "$wanted" "$tools/installed.txt"; then
    say "installing the Python packages of $(basename "$wanted") in $tools"
    python3 -m venv --clear "$tools" >&2 &&
      "$tools/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted" >&2 &&
      cp "$wanted" "$tools/installed.txt" || return
  fi
  echo "$tools"
}

# configure CMAKE_FLAGS...: a folder that exists keeps its generator and its other settings.
configure() {
  local first=()
  if [[ ! -f $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then first=(-G Ninja); fi
  # NVIDIA's installer leaves nvcc off the PATH.
  PATH=$PATH:/usr/local/cuda/bin cmake -S "$root" -B "$build" --log-level=WARNING \
    "${first[@]}" "$@" </dev/null >&2
}

compile() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" </dev/null >&2
}

# Installs, configures and compiles the programs and the tests.
build_everything() {
  install_packages build test
  configure -DFILLNET_TESTS=ON "$@"
  compile --target all
}
