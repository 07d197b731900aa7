version: "2"
run:
  timeout: 20m
  build-tags: [browser, dist]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    nolintlint: {require-explanation: true, require-specific: true}
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-return
        - name: error-naming
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
    depguard:
      rules:
        rules-are-pure:
          files: ["**/services/placement/rules/**", "!$test"]
          deny:
            - {pkg: context, desc: rules do no I/O}
            - {pkg: os, desc: rules do no I/O}
            - {pkg: net, desc: rules do no I/O}
            - {pkg: time, desc: rules have no clock}
            - {pkg: k8s.io/client-go, desc: rules read the cluster through their interfaces}
            - {pkg: google.golang.org, desc: rules know no protocol}
            - {pkg: github.com/cozystack/placement/proto, desc: rules know no protocol}
        clients-use-the-api:
          files: ["**/shim/**", "**/clients/placement/**", "**/clients/*dashboard/**", "**/clients/terraform-provider-placement/**", "!$test"]
          deny:
            - {pkg: github.com/cozystack/placement/services/placement/rules, desc: reach the rules by gRPC}
            - {pkg: github.com/cozystack/placement/services/placement/server, desc: reach the rules by gRPC}
            - {pkg: github.com/cozystack/placement/services/placement/state, desc: reach the rules by gRPC}
            - {pkg: github.com/cozystack/placement/services/placement/source, desc: reach the rules by gRPC}
        shim-has-no-cluster-access:
          files: ["**/shim/**", "!$test"]
          deny:
            - {pkg: k8s.io/client-go, desc: the shim holds no cluster credentials}
        platform-knows-no-domain:
          files: ["**/services/platform/**", "!$test"]
          deny:
            - {pkg: github.com/cozystack/placement/services/placement, desc: platform is shared plumbing}
            - {pkg: github.com/cozystack/placement/proto, desc: platform is shared plumbing}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/cozystack/placement]
