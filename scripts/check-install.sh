#!/usr/bin/env bash
# Installs the project as users do, from a wheel and from a git URL, and runs the main job outside the checkout.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

(cd "$checkout" && .venv/bin/python -m hatchling build --target wheel --directory "$scratch" >/dev/null 2>&1)

for origin in "$scratch"/*.whl "git+file://$checkout"; do
  cd "$(mktemp -d "$scratch/user.XXXXXX")"
  "$checkout/.venv/bin/python" -m venv env
  env/bin/pip install --quiet "$origin"
  ordo() { env/bin/ros --root . ordo "$@"; }
  for pair in resolution:ingest assessment:assess search:observe-search effect:observe-effect; do
    ordo example "${pair%:*}" | ordo "${pair#*:}" --input - | grep -x '{"status":"stored"}' >/dev/null
  done
  ordo current --resolution-id res-1 | grep '"assessmentId": "asm-1"' >/dev/null
  ordo handoff --revision 9f2c1e7 --source STATE.md --resolution-id res-1 | grep '"sha256:' >/dev/null
  ordo report | grep 'Reliability diagram' >/dev/null
  env/bin/ros --root . capture effect --effect-id e --ephemeral -- echo ran | grep -x ran >/dev/null
  env/bin/ros --root . task start T --goal "A goal" | grep "setup  *ready" >/dev/null
  env/bin/ros --root . guard explain -- rm -rf build | grep "^pass" >/dev/null
  ordo schema handoff | grep 'draft/2020-12' >/dev/null
  env/bin/python -c 'from ros_ordo import Ledger, Resolution; assert Ledger(".").current("res-1")["basisCount"] == 1'
  echo "installs and runs: ${origin##*/}"
done
