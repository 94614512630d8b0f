version: 2
project_name: bitexact
snapshot:
  version_template: "{{ .Env.VERSION }}-{{ .Env.COMMIT }}"
before:
  hooks:
    # This gathers the licences of the libraries in the binary.
    - go mod vendor -o bin/vendor
builds:
  - main: ./cmd/bitexact
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    # Go itself notes no commit in a linked work tree.
    ldflags: ["-s -w -X {{ .ModulePath }}/internal/result.stamped={{ .Env.COMMIT }}"]
    targets: [linux_amd64, linux_arm64, darwin_arm64]
archives:
  - wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - docs
      - examples
      - {src: "bin/vendor/**/{LICEN,Licen,licen,COPYING,NOTICE}*", dst: licenses}
checksum:
  name_template: checksums.txt
