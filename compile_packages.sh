#!/usr/bin/env bash
# Installs gensim or kenlm into a Python for which PyPI has no build of it:
#   ./compile_packages.sh PYTHON gensim kenlm
# Their source archives hold C that an old Cython wrote, which today's Python cannot compile. So
# Cython writes it again. This needs a C++ compiler.
set -euo pipefail
python=$1
constraints=$(dirname "$0")/constraints.txt
sources=$(mktemp -d)
trap 'rm -rf "$sources"' EXIT

"$python" -m pip install -q -c "$constraints" cython
for package in "${@:2}"; do
  "$python" -m pip download -q -c "$constraints" --no-deps --no-binary "$package" -d "$sources" "$package"
  tar -xzf "$sources/$package"-*.tar.gz -C "$sources"
  source=$(echo "$sources/$package"-*/)
  case $package in
    gensim)
      # The archive lacks the source of gensim's index of edit distances, which we never use.
      echo "FastSS = editdist = None" > "$source/gensim/similarities/fastss.pyx"
      find "$source" -name "*.pyx" | while read -r file; do rm -f "${file%.pyx}".{c,cpp}; done
      ;;
    kenlm) "$python" -m cython -3 --cplus "$source/python/kenlm.pyx" ;;
  esac
  "$python" -m pip install -q -c "$constraints" "$source"
done
