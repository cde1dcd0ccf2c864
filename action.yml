name: schema-lsp
description: Check JSON Schemas and Pydantic and Zod models against OpenAI's strict mode, and annotate the findings

inputs:
  paths:
    description: Files or folders to check, one on each line
    default: .
  profile:
    description: openai or openai-fine-tuned; empty leaves it to schema-lsp.toml
    default: ""
  format:
    description: github, human, concise, json, sarif or junit
    default: github
  output:
    description: A file to write the report to, instead of the log
    default: ""
  deny-warnings:
    description: Whether warnings fail the step too
    default: "false"
  strict:
    description: Whether MCP tools are held to all of strict mode's rules too
    default: "false"

runs:
  using: composite
  steps:
    # hashFiles() sees only the workspace, and the action's checkout lies outside it.
    - id: source
      name: Fingerprint the source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        hash=$(find Cargo.toml Cargo.lock server -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/schema-lsp
        key: schema-lsp-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Build schema-lsp
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path server --root "$RUNNER_TEMP/schema-lsp"

    # actions/cache would save at the end of the job, and only if the check had passed.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/schema-lsp
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check the schemas
      shell: bash
      # Inputs reach the script as data, never as part of its text.
      env:
        PATHS: ${{ inputs.paths }}
        PROFILE: ${{ inputs.profile }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        DENY_WARNINGS: ${{ inputs.deny-warnings }}
        STRICT: ${{ inputs.strict }}
      run: |
        arguments=(--check "--format=$FORMAT")
        if [[ -n $PROFILE ]]; then arguments+=("--profile=$PROFILE"); fi
        if [[ $DENY_WARNINGS == true ]]; then arguments+=(--deny-warnings); fi
        if [[ $STRICT == true ]]; then arguments+=(--strict); fi
        arguments+=(--)
        while IFS= read -r path; do
          if [[ -n $path ]]; then arguments+=("$path"); fi
        done <<< "$PATHS"
        if [[ -n $OUTPUT ]]; then exec > "$OUTPUT"; fi
        "$RUNNER_TEMP/schema-lsp/bin/schema-lsp" "${arguments[@]}"
