#!/bin/sh
# A step for your own CI. It fails on a warning, or on any tree of up to 7 vertices where the election can go wrong.
# Usage: check_rules.sh FILE.rules
set -eu

rewrite lint --strict "$1"
rewrite check "$1" trees:1..7 --fair
