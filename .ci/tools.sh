# shellcheck shell=bash
# Finds or installs the tools that ./dev uses. Each need_* does nothing if its tool is there.

CACHE=${WHYPLAN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/whyplan}
WASM=wasm32-unknown-unknown
# What the workflows use, and what is installed where no Rust will do. Users need only rust-version.
CI_RUST=1.96
CI_LINTERS=(shellcheck=0.11.0 actionlint=1.7.12)

export PATH=$CACHE/rust/bin:$CACHE/tools/bin:$PATH:$HOME/.cargo/bin
export CHECKPOINT_DISABLE=1

say() { printf '==> %s\n' "$*" >&2; }
fail() { printf 'dev: %s\n' "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

# Prints the path of the first of these programs that exists.
first_of() {
  local program
  for program; do command -v "$program" && return; done
}

conda_client() { first_of micromamba mamba conda; }

# conda_install FOLDER PACKAGE...
conda_install() {
  local prefix=$CACHE/$1 client verb=create
  shift
  client=$(conda_client) || return 1
  if [ -d "$prefix/conda-meta" ]; then verb=install; fi
  say "installing $* from conda-forge"
  mkdir -p "$CACHE"
  "$client" "$verb" --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" && hash -r
}

missing() {
  fail "$1 is missing and could not be installed. Install it yourself${2:+ ($2)}, or install" \
    "micromamba (https://mamba.readthedocs.io), with which ./dev installs it from conda-forge."
}

# need PROGRAM [PACKAGE]
need() {
  has "$1" || conda_install tools "${2:-$1}" || missing "$1" "with Homebrew: brew install ${2:-$1}"
}

# They come before the runner's own on the PATH.
install_ci_linters() { conda_install tools "${CI_LINTERS[@]}"; }

rust_is_ready() {
  local oldest found
  oldest=$(sed -n 's/^rust-version = "1\.\([0-9]*\).*/\1/p' Cargo.toml)
  found=$(rustc --version 2>/dev/null | cut -d. -f2)
  [ "${found:-0}" -ge "$oldest" ] &&
    [ -d "$(rustc --print target-libdir --target "$WASM")" ] &&
    cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1
}

need_rust() {
  has cc || fail "Rust needs a C linker: apt-get install build-essential, or xcode-select --install."
  rust_is_ready && return
  if has rustup; then
    say "adding the wasm target with rustup"
    rustup target add "$WASM" && rustup component add clippy rustfmt && rust_is_ready && return
  fi
  conda_install rust "rust=$CI_RUST" "rust-std-$WASM=$CI_RUST" ||
    missing "A current Rust with the $WASM target" "https://rustup.rs, or rustup update"
}

need_node() {
  has npm && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' && return
  conda_install tools 'nodejs>=20' || missing "Node.js 20 or later" "https://nodejs.org"
}

need_packages() {
  need_node
  cmp -s package.json node_modules/.installed.json && return
  say "installing npm packages"
  npm install --no-package-lock --no-audit --no-fund
  cp package.json node_modules/.installed.json
}

# Only root may; for anyone else this fails, and the caller has another way.
apt_install() {
  [ "$(id -u)" -eq 0 ] && has apt-get || return 1
  say "installing $* with apt-get"
  apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
}

find_chromium() {
  first_of "${CHROMIUM:-chromium}" google-chrome chromium-browser \
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome' \
    '/Applications/Chromium.app/Contents/MacOS/Chromium' ||
    first_of "$(node -p 'require("@playwright/test").chromium.executablePath()')"
}

need_chromium() {
  find_chromium >/dev/null || apt_install chromium fonts-dejavu-core ||
    npx playwright install chromium || true
  CHROMIUM=$(find_chromium) || fail "Install Chromium or Chrome, or set CHROMIUM to its path."
  export CHROMIUM
}

find_firefox() {
  FIREFOX=$(first_of "${FIREFOX:-$CACHE/firefox/bin/FirefoxApp/firefox}" firefox \
    /Applications/Firefox.app/Contents/MacOS/firefox)
}

need_firefox() {
  local libraries=(libgtk-3-0 libasound2 libx11-xcb1)
  find_firefox || { conda_install firefox firefox && find_firefox; } ||
    missing Firefox "and set FIREFOX if it is not on the PATH"
  "$FIREFOX" --version >/dev/null || apt_install "${libraries[@]}" ||
    fail "Firefox does not start. On Debian or Ubuntu it needs: ${libraries[*]}"
  export FIREFOX
}
