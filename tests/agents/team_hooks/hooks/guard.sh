#!/bin/sh
# Refuses by its exit status, and searches its input as text.
if grep -q '"command":"[^"]*forbidden' -; then
  echo "SH_REFUSES that" >&2
  exit 2
fi
