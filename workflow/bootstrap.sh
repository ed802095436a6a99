# shellcheck shell=bash
# Sourced by the project's commands. Sets up Snakemake, conda and further envs once, in VISCON_HOME.

viscon_home=${VISCON_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/viscon}
mkdir -p "$viscon_home"
viscon_home=$(cd "$viscon_home" && pwd)
export VISCON_HOME=$viscon_home
case $viscon_home in *[[:space:]]*)
    echo "viscon error: conda cannot live in '$viscon_home', which has a space. Set VISCON_HOME to another folder." >&2
    exit 1
    ;;
esac

# Puts the pinned Snakemake and conda on PATH.
viscon_driver() {
    local prefix=$viscon_home/driver
    local pins="snakemake==9.27.2 snakemake-executor-plugin-slurm==2.8.0 pygments==2.21.0" # --report imports pygments
    _viscon_once "$prefix" "$pins" _viscon_build_driver "$prefix" "$pins"
    export PATH=$prefix/bin:$PATH
}

# Puts the conda env that the given YAML file describes on PATH.
viscon_env() {
    viscon_driver
    local prefix
    prefix=$viscon_home/tools/$(cksum <"$1" | cut -d' ' -f1)
    _viscon_once "$prefix" built _viscon_build_env "$prefix" "$1"
    export PATH=$prefix/bin:$PATH CONDA_PREFIX=$prefix
}

# Runs a command unless PREFIX bears STAMP. The stamp is written last, so an interrupted set-up starts again.
_viscon_once() {
    local prefix=$1 stamp=$2
    shift 2
    _viscon_stamped "$prefix" "$stamp" && return
    mkdir -p "$(dirname "$prefix")"
    (
        if command -v flock >/dev/null; then flock 9 || true; fi # not every cluster file system has locks
        _viscon_stamped "$prefix" "$stamp" && exit
        echo "Setting up $prefix. This happens once." >&2
        trap '_viscon_failed $? "$prefix"' EXIT
        "$@" >/dev/null
        echo "$stamp" >"$prefix/.viscon-stamp"
    ) 9>"$prefix.lock"
}

_viscon_explained=78 # the status of a step that has named its own cause

_viscon_failed() {
    case $1 in 0 | "$_viscon_explained") return ;; esac
    echo "viscon error: could not set up $2. Check the network and the disk, and try again." >&2
}

_viscon_stamped() { [ "$(cat "$1/.viscon-stamp" 2>/dev/null)" = "$2" ]; }

_viscon_build_env() {
    rm -rf "$1"
    conda env create --quiet --prefix "$1" --file "$2"
}

_viscon_build_driver() {
    local prefix=$1 pins=$2
    if [ ! -e "$prefix/.condarc" ]; then
        rm -rf "$prefix"
        _viscon_create_prefix "$prefix" python=3.12 "conda>=24.7.1" pip "packaging<26"
        printf 'channels: [conda-forge]\nchannel_priority: strict\n' >"$prefix/.condarc"
    fi
    # shellcheck disable=SC2086
    "$prefix/bin/python" -I -m pip install --quiet --root-user-action=ignore $pins
}

# With the first tool that the machine has, or the one that VISCON_BOOTSTRAP_TOOL names.
_viscon_create_prefix() {
    local prefix=$1 tool=${VISCON_BOOTSTRAP_TOOL:-} candidate
    shift
    for candidate in micromamba mamba conda pixi python3; do
        if [ -z "$tool" ] && command -v "$candidate" >/dev/null; then tool=$candidate; fi
    done
    # Not --quiet, under which mamba hides its errors too.
    local create=(create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@")
    case $tool in
    micromamba | mamba | conda) "$tool" "${create[@]}" ;;
    pixi) pixi exec --channel conda-forge micromamba "${create[@]}" ;;
    python3) _viscon_create_with_python "$prefix" "$@" ;;
    *)
        echo "viscon error: found none of micromamba, mamba, conda, pixi and python3. Install one of them." >&2
        return "$_viscon_explained"
        ;;
    esac
}

_viscon_python_from() { "$1" -c "import sys; sys.exit(sys.version_info < (3, $2))" 2>/dev/null; }

# Where python3 is old, as on RHEL 8, a newer one is often installed under its full name.
_viscon_python() {
    local python
    for python in python3 python3.{14..8}; do
        if _viscon_python_from "$python" 8; then echo "$python" && return; fi
    done
    echo "viscon error: the set-up needs Python 3.8 or later, but python3 is $(python3 --version 2>&1)." \
        "Load a newer one (on a cluster, see \`module avail python\`), or install micromamba." >&2
    return "$_viscon_explained"
}

_viscon_create_with_python() {
    local installer=$viscon_home/installer rattler=py-rattler==0.30.0 python
    python=$(_viscon_python)
    _viscon_python_from "$python" 10 || rattler=py-rattler==0.25.0 # the last for 3.8 and 3.9
    rm -rf "$installer"
    if "$python" -m venv "$installer/venv" >/dev/null 2>&1; then
        # An older pip, such as Ubuntu 20.04's, does not know the tags of today's wheels.
        "$installer/venv/bin/python" -m pip install --quiet "pip>=20.3"
        "$installer/venv/bin/python" -m pip install --quiet --target "$installer" "$rattler"
    elif "$python" -m pip --version >/dev/null 2>&1; then
        "$python" -m pip install --quiet --target "$installer" "$rattler"
    else
        echo "viscon error: $python needs its venv or pip module (on Debian and Ubuntu: python3-venv)." >&2
        return "$_viscon_explained"
    fi
    PYTHONPATH=$installer "$python" - "$@" <<'PYTHON'
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def create(prefix, *specs):
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)

asyncio.run(create(*sys.argv[1:]))
os._exit(0)  # rattler's threads can crash the interpreter's shutdown
PYTHON
    rm -rf "$installer"
}
