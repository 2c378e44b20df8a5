#!/usr/bin/env bash
# Runs a compiler through ccache, in such a way that every checkout shares the objects.
set -euo pipefail

# ccache would count an outdated precompiled header among the inputs of the one that replaces it.
for word in "$@"; do
  [[ $word != *.gch ]] || rm -f "$word"
done

# Paths below the checkout's root become relative.
export CCACHE_BASEDIR=${0%/cmake/ccache.sh}
# Without this sloppiness ccache refuses precompiled headers. It hides no edit, because in depend
# mode ccache hashes every header whole, and the precompiled one too.
export CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1
exec ccache "$@"
