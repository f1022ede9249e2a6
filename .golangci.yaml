version: "2"
formatters:
  enable: [gofmt]
linters:
  default: standard
  enable: [bodyclose, containedctx, copyloopvar, depguard, errorlint, gocognit, misspell, nilerr, nolintlint, revive, sloglint, unconvert, unparam]
  settings:
    sloglint:
      static-msg: true # A message that is built could hold a person's words.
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
        the-host-and-the-kit-import-no-plugin:
          files: ["**/internal/**", "**/kit/**", "**/sdk/**", "**/manifest/**", "!**/plugins/**"]
          deny:
            - pkg: ganglion/plugins
              desc: plugins reach the host through cmd/ganglion only
        # The go command keeps each plugin out of the others' internal packages.
        plugins-use-what-an-outsider-can:
          files: ["**/plugins/*/**", "**/examples/**"]
          deny:
            - pkg: ganglion/internal
              desc: use sdk and kit, and add to those what they lack
        plugins-meet-through-their-api:
          files: ["**/plugins/*/**", "**/examples/**", "!**/cmd/main.go", "!$test"]
          deny:
            - {pkg: ganglion/plugins/autoresearch-loop$, desc: import its api package}
            - {pkg: ganglion/plugins/experiment-notes$, desc: import its api package}
            - {pkg: ganglion/plugins/heartbeat$, desc: import its api package}
            - {pkg: ganglion/plugins/memory-system$, desc: import its api package}
            - {pkg: ganglion/plugins/persona$, desc: import its api package}
            - {pkg: ganglion/plugins/task-tree$, desc: import its api package}
        the-host-knows-no-adapter:
          files: ["**/internal/host/**", "**/internal/supervisor/**", "!$test"]
          deny:
            - pkg: ganglion/internal/adapter
              desc: package pack hands the host what it needs of an adapter
        one-validator:
          files: ["!**/manifest/**"]
          deny:
            - pkg: github.com/santhosh-tekuri/jsonschema
              desc: use package manifest
  exclusions:
    rules:
      - path: _test\.go
        linters: [gocognit]
