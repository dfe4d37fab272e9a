#!/usr/bin/env bash
# Makes the fixtures beside it, with release 1's command: make.sh RELEASE_1_BINARY RELEASE_1_SOURCE
set -euo pipefail
binary="$(realpath "$1")"
source="$(realpath "$2")"
fixtures="$(realpath "$(dirname "$0")")"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Saves a run, as NAME.save.
save() {
    "$binary" run "${@:2}" --quiet --save "$1.save"
}

# Records a command that goes on from a save, and what it prints, as NAME.sequel.gz.
sequel() {
    { echo "${*:2}" && "$binary" "${@:2}" </dev/null; } | gzip -9n >"$1.sequel.gz"
}

# Goes on from NAME.save for some time.
resume() {
    sequel "$1" run --resume "$1.save" --for "$2" --json
}

save bakery bakery --for 3h
save burglary burglary --seed 7 --for 20m
save city city --population 40 --for 3h
save clinic clinic --for 22m
save dinner dinner --for 10m
save harbour harbour --for 4h
save market market --for 2m
save motions motions --for 30s
save town town --for 35m

cp "$fixtures/scene.yaml" "$fixtures/rules.kb" .
save ferry scene.yaml --for 12m

# These are made from files that are then removed, so they open under their own copies.
mkdir gone
cp -r "$source/kb" "$source/scenes" "$source/scripts" gone
save occasion gone/scenes/harbour.yaml --for 610m
save throw gone/scenes/clinic.yaml --for 388s
save shared_action gone/scenes/clinic.yaml --for 430s
save request gone/scenes/dinner.yaml --for 1061s
save chase gone/scenes/burglary.yaml --seed 8 --for 1550s
"$binary" play gone/scenes/dinner.yaml --language ko --gloss en --style rude --for 10m --save play.save >/dev/null
"$binary" serve >/dev/null <<'END'
{"jsonrpc": "2.0", "id": 1, "method": "load", "params": {"scene": "gone/scenes/dinner.yaml", "language": "ko", "gloss": "en"}}
{"jsonrpc": "2.0", "id": 2, "method": "step", "params": {"for": 60000}}
{"jsonrpc": "2.0", "id": 3, "method": "command", "params": {"change": "mother.regard becomes 20"}}
{"jsonrpc": "2.0", "id": 4, "method": "command", "params": {"switch": "upbringing", "on": false}}
{"jsonrpc": "2.0", "id": 5, "method": "save", "params": {"path": "untold.save"}}
END
rm -r gone

resume bakery 6h
resume burglary 55m
resume city 3h
resume clinic 38m
resume dinner 80m
resume harbour 3h
resume market 43m
resume motions 210s
resume town 15m
resume ferry 1h
resume occasion 2h
resume throw 10m
resume shared_action 25m
resume request 70m
resume chase 45m
resume untold 80m
sequel play play --resume play.save --style polite
sequel replay play --resume play.save --replay

cp ./*.save ./*.sequel.gz "$fixtures"
