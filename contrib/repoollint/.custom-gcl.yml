# Builds golangci-lint with the plugin of this clone: run `golangci-lint custom` here.
#
# Go ignores the replace lines of the plugin's go.mod in that build. So each module
# of the clone that the plugin needs has an entry, with a package that can be imported.
version: v2.15.0
plugins:
  - module: github.com/repool-go/repool/contrib/repoollint
    path: .
  - module: github.com/repool-go/repool/cmd/repool
    import: github.com/repool-go/repool/cmd/repool/vet
    path: ../../cmd/repool
  - module: github.com/repool-go/repool/lab
    import: github.com/repool-go/repool/lab/unit
    path: ../../lab
  - module: github.com/repool-go/repool
    path: ../..
