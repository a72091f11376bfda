# An Atlantis workflow that adds the review to the plan's comment. The server's image needs whyplan.
#
# Atlantis puts a step's output in a code block, so this writes text. A plan on a remote backend
# has no $SHOWFILE, and its $PLANFILE holds plan text. A step that fails would fail the plan, so
# this one only says so.
workflows:
  default:
    plan:
      steps:
        - init
        - plan
        - show
        - run: |
            set -- "$PLANFILE"
            if [ -f "$SHOWFILE" ]; then set -- "$SHOWFILE" "$PLANFILE"; fi
            whyplan "$@" || echo "whyplan could not review this plan."
