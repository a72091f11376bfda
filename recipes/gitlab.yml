# A GitLab CI job that reviews the plan. It keeps one note on the merge request, leaves a newer
# pipeline's note alone, and fails if it cannot post.
#
# The job's image needs terraform, whyplan, jq and curl. REVIEW_TOKEN is a token with the `api`
# scope. Mask that variable, but do not protect it, or most merge requests will not get it.
plan:
  rules:
    - if: $CI_MERGE_REQUEST_IID
  resource_group: $CI_JOB_NAME_SLUG-$CI_MERGE_REQUEST_IID
  script:
    - echo '**No review:** the plan or whyplan failed.' > whyplan.md
    - status=0
    - terraform init -input=false && terraform plan -input=false -out plan.tfplan &&
      whyplan plan.tfplan -o whyplan.md -o whyplan.html --fail-on data_loss || status=$?
    - |
      set -e
      api() { curl --silent --show-error --fail --header "PRIVATE-TOKEN: ${REVIEW_TOKEN:?}" "$@"; }
      notes=$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes
      marker="<!-- whyplan $CI_JOB_NAME -->"
      printf '%s\n<!-- %s -->\n%s\n\n[Job](%s) for commit %s\n' \
        "$marker" "$CI_PIPELINE_ID" "$(cat whyplan.md)" "$CI_JOB_URL" "$CI_COMMIT_SHA" > note.md
      api "$CI_API_V4_URL/user" -o user.json
      page=1 old=
      while [ -z "$old" ]; do
        api "$notes?sort=asc&per_page=100&page=$page" -o notes.json
        old=$(jq -r --arg marker "$marker" --slurpfile me user.json '
          first(.[] | select(.author.id == $me[0].id and (.body | startswith($marker))))
          | "\(.id) \(.body | capture("\n<!-- (?<id>[0-9]+)").id)"' notes.json)
        [ "$(jq length notes.json)" -eq 100 ] || break
        page=$((page + 1))
      done
      if [ -z "$old" ]; then
        api --data-urlencode body@note.md "$notes" -o /dev/null
      elif [ "${old#* }" -le "$CI_PIPELINE_ID" ]; then
        api --data-urlencode body@note.md --request PUT "$notes/${old% *}" -o /dev/null
      fi
    - exit "$status"
  artifacts:
    when: always
    expose_as: whyplan
    paths: [whyplan.html]
