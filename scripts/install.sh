#!/usr/bin/env bash
# Sets up .venv, system packages and models.  Usage: install.sh run|test|image [options of `dragoman serve`]
set -euo pipefail
cd "$(dirname "$0")/.."

purpose=$1
shift
torch_version=2.13.0
festival_packages="festival festival-czech festvox-czech-machac"
peer_packages="sip-tester baresip-core kamailio kamailio-tls-modules rtpengine-daemon postgresql chromium"

note() { echo "$@" >&2; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@" 2>/dev/null; fi
}

# Where the packages can't be installed, prints the command for the user and fails.
apt_install() {
    if ! command -v apt-get >/dev/null; then
        note "Install your system's packages for: $*"
        return 1
    fi
    local package missing=""
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) = *"ok installed" ]] || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    note "Installing$missing"
    as_root apt-get update -qq || true
    # shellcheck disable=SC2086
    if ! as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null; then
        note "Run this, then try again:  sudo apt-get install$missing"
        return 1
    fi
    # The tests start their own servers. Debian starts these too, and Kamailio on the line's port.
    for package in $missing; do
        case $package in kamailio | rtpengine-daemon | postgresql) as_root systemctl disable --now "$package" >/dev/null 2>&1 || true ;; esac
    done
}

# The SIP library has wheels for these versions.
find_python() {
    local name
    for name in ${PYTHON:-python3 python3.13 python3.12 python3.11}; do
        if "$name" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    return 1
}

make_environment() {
    local python
    if ! python=$(find_python); then
        if command -v brew >/dev/null; then brew install python@3.13; else apt_install python3.11 python3.11-venv || true; fi
        python=$(find_python) || { note "Dragoman needs Python 3.11 to 3.13; name one with: make PYTHON=..."; exit 1; }
    fi
    "$python" -c 'import ensurepip' 2>/dev/null || apt_install "$python-venv"
    "$python" -m venv --clear .venv
}

pip_install() { .venv/bin/python -m pip install --quiet --no-deps --disable-pip-version-check "$@"; }

# PyPI's torch for Linux is a CUDA build of several gigabytes, so there only "+cpu" will do.
install_torch() {
    if [ "$(uname)" = Linux ]; then
        pip_install "torch==$torch_version+cpu" 2>/dev/null ||
            pip_install "torch==$torch_version+cpu" --index-url https://download.pytorch.org/whl/cpu
    else
        pip_install "torch==$torch_version"
    fi
}

can_compile_for_python() {
    command -v c++ >/dev/null && [ -f "$(.venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" ]
}

install_python_packages() {
    local stamp=.venv/installed-for-$purpose wanted
    wanted="$PWD $(cat pyproject.toml requirements/*.txt scripts/install.sh | cksum)"
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        .venv/bin/python -m pip --version >/dev/null 2>&1 || make_environment
        note "Installing Python packages into .venv"
        # KenLM, against which the tests check our language models, has no wheels.
        [ "$purpose" != test ] || can_compile_for_python || apt_install g++ python3-dev
        pip_install -r "requirements/${purpose/image/run}.txt"
        pip_install --editable .
        echo "$wanted" >"$stamp"
    fi
    compgen -G ".venv/lib/*/site-packages/torch-$torch_version*" >/dev/null || install_torch ||
        note "Going on without torch, which only converts OPUS-MT and trains models"
}

# Festival is needed only where the Czech Piper voice can't be had.
install_czech_voice() {
    local fault
    fault=$(.venv/bin/dragoman say Ano -o .venv/voice-check.wav 2>&1) && return
    # shellcheck disable=SC2086
    case $fault in *Festival*) apt_install $festival_packages ;; esac
}

while [ $# -gt 0 ]; do
    case $1 in
        --config) export DRAGOMAN_CONFIG=${2:-} ;;
        --config=*) export DRAGOMAN_CONFIG=${1#*=} ;;
    esac
    shift
done

install_python_packages
if [ "$purpose" = test ]; then
    # shellcheck disable=SC2086
    apt_install $festival_packages $peer_packages || note "Tests that need those programs will be skipped"
fi
if [ "$purpose" = image ]; then
    # Which Czech voice can be had shows only where the image runs.
    # shellcheck disable=SC2086
    apt_install $festival_packages
    exit
fi
note "Preparing the models"
# If that fails, doctor asks the hub once more, and has the last word.
install_czech_voice || true
.venv/bin/dragoman doctor --models >&2
