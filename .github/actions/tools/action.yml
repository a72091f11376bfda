name: Tools
description: Lets ./dev install its tools, and keeps them between runs

runs:
  using: composite
  steps:
    # Hosted Linux runners have Miniconda there. Its own programs stay off the PATH.
    - shell: bash
      run: echo "$CONDA/condabin" >>"$GITHUB_PATH"
    - uses: actions/cache@v5
      with:
        path: ~/.cache/whyplan
        key: tools-${{ github.job }}-${{ runner.os }}-${{ hashFiles('.ci/tools.sh', 'Cargo.toml') }}
