#!/usr/bin/env bash
# exits.sh STATUS COMMAND...: runs COMMAND with its two outputs merged, and expects STATUS.
"${@:2}" 2>&1
status=$?
[ "$status" = "$1" ] || { echo "exit status $status, not $1" >&2; exit 1; }
