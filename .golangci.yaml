version: "2"
run:
  timeout: 10m
formatters:
  enable: [gofmt]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocognit, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [mosquitto] # The MQTT broker.
    gocognit:
      min-complexity: 30
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: indent-error-flow
        - name: superfluous-else
        - name: unused-parameter
        - name: var-naming
    depguard:
      rules:
        the-host-imports-no-plugin:
          files: ["**/internal/**", "**/sdk/**", "**/manifest/**"]
          deny:
            - pkg: ganglion/plugins
              desc: plugins reach the host through cmd/ganglion only
        plugins-use-the-sdk:
          files: ["**/plugins/**", "**/examples/**", "!$test"]
          deny:
            - pkg: ganglion/internal/host
              desc: use sdk.Host
            - pkg: ganglion/internal/wire
              desc: use sdk.Host
        only-memory-systems-api:
          list-mode: lax
          files: ["**/plugins/*/**", "**/examples/**", "!**/plugins/memory-system/**", "!$test"]
          allow: [ganglion/plugins/memory-system/api]
          deny:
            - pkg: ganglion/plugins/memory-system
              desc: import another plugin's api package at most
        only-experiment-notes-api:
          list-mode: lax
          files: ["**/plugins/*/**", "**/examples/**", "!**/plugins/experiment-notes/**", "!$test"]
          allow: [ganglion/plugins/experiment-notes/api]
          deny:
            - pkg: ganglion/plugins/experiment-notes
              desc: import another plugin's api package at most
        only-autoresearch-loops-api:
          list-mode: lax
          files: ["**/plugins/*/**", "**/examples/**", "!**/plugins/autoresearch-loop/**", "!$test"]
          allow: [ganglion/plugins/autoresearch-loop/api]
          deny:
            - pkg: ganglion/plugins/autoresearch-loop
              desc: import another plugin's api package at most
        only-heartbeats-api:
          list-mode: lax
          files: ["**/plugins/*/**", "**/examples/**", "!**/plugins/heartbeat/**", "!$test"]
          allow: [ganglion/plugins/heartbeat/api]
          deny:
            - pkg: ganglion/plugins/heartbeat
              desc: import another plugin's api package at most
        only-task-trees-api:
          list-mode: lax
          files: ["**/plugins/*/**", "**/examples/**", "!**/plugins/task-tree/**", "!$test"]
          allow: [ganglion/plugins/task-tree/api]
          deny:
            - pkg: ganglion/plugins/task-tree
              desc: import another plugin's api package at most
        only-personas-api:
          list-mode: lax
          files: ["**/plugins/*/**", "**/examples/**", "!**/plugins/persona/**", "!$test"]
          allow: [ganglion/plugins/persona/api]
          deny:
            - pkg: ganglion/plugins/persona
              desc: import another plugin's api package at most
        one-validator:
          files: ["!**/manifest/**"]
          deny:
            - pkg: github.com/santhosh-tekuri/jsonschema
              desc: use package manifest
  exclusions:
    rules:
      - path: _test\.go
        linters: [gocognit]
