#!/usr/bin/env bash
# The work of the GitHub Action. action.yml passes its inputs in the environment.
set -euo pipefail

marker="<!-- whocan $DIRECTORY -->"
report=$(mktemp "$RUNNER_TEMP/whocan-XXXXXX")

# A push that makes a branch has nothing before it.
if [[ $BASE =~ ^0*$ ]]; then
  echo "::error::This event has no base to compare with. Set the input base, such as origin/main."
  exit 2
fi

options=(-C "$DIRECTORY" --fail-on "$FAIL_ON" --format markdown --output "$report")
if [[ -e $ACCEPT ]]; then options+=(--accept "$ACCEPT"); fi
status=0
whocan diff "${options[@]}" -- "$BASE" HEAD || status=$?
cat "$report" >>"$GITHUB_STEP_SUMMARY"
echo "report=$report" >>"$GITHUB_OUTPUT"

comment() {
  local issues=repos/$GITHUB_REPOSITORY/issues earlier body
  body=$marker$'\n'$(<"$report")
  earlier=$(MARKER=$marker gh api --paginate "$issues/$PULL_REQUEST/comments" \
    --jq '.[] | select(.user.type == "Bot" and (.body | startswith(env.MARKER))) | .id') || return
  if [[ $earlier ]]; then
    gh api --silent --method PATCH "$issues/comments/${earlier%%$'\n'*}" --raw-field "body=$body"
  elif ! head -n 1 "$report" | grep -q 'no change in access'; then
    gh api --silent "$issues/$PULL_REQUEST/comments" --raw-field "body=$body"
  fi
}

# The token of a pull request from a fork cannot write, and that must not decide the gate.
if [[ $COMMENT == true && $PULL_REQUEST && -s $report ]]; then
  comment || echo "::warning::The comment could not be written. The report is in the job's summary."
fi
exit "$status"
