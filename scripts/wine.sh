#!/usr/bin/env bash
# Run Windows' own Python under Wine, with unigraphy and the core tests' libraries installed:
#
#     scripts/wine.sh -m unigraphy demo
#
# It needs micromamba, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
home=$root/.venv/windows
python=$home/python

export WINEPREFIX=$home/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# Wine downloads no Mono or Gecko and opens no debugger, and NumPy gets the real C runtime.
export WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b;winedbg.exe="
export WINEPATH="Z:$python;Z:$python/Library/bin"

if [ ! -d "$WINEPREFIX" ]; then
  micromamba create -q -y -p "$python" --platform win-64 -c conda-forge python=3.14
  # Wine 8 lacks the DLL from which wheels written in Rust take their random numbers.
  x86_64-w64-mingw32-gcc -shared -o "$python/bcryptprimitives.dll" -x c - -ladvapi32 <<'C'
unsigned char SystemFunction036(void *buffer, unsigned long size);
__declspec(dllexport) int ProcessPrng(void *buffer, unsigned long long size) { return SystemFunction036(buffer, size); }
C
  rm "$python/DLLs/_wmi.pyd" # Wine 8 aborts in it, and Python's `platform` does without
  wine winecfg -v win10
fi
if [ ! "$home/installed" -nt "$root/pyproject.toml" ] || [ ! "$home/installed" -nt "$root/constraints.txt" ]; then
  "$root/.venv/bin/uv" pip install -q --python "$root/.venv/bin/python" --target "$python/Lib/site-packages" \
    --python-platform x86_64-pc-windows-msvc --python-version 3.14 -c "$root/constraints.txt" \
    -e "$root[ray]" fpdf2 hypothesis odfdo praatio pympi-ling pysubs2 pytest python-docx faker
  touch "$home/installed"
fi
# Windows' Python cannot start under Wine if its output is a file, so it goes through pipes.
wine "$python/python.exe" "$@" 2> >(cat >&2) | cat
