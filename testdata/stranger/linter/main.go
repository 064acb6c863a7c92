// This program finds the plugin as golangci-lint does.
package main

import (
	"fmt"
	"log"

	"github.com/golangci/plugin-module-register/register"

	_ "github.com/repool-go/repool/contrib/repoollint"
)

func main() {
	create, err := register.GetPlugin("repool")
	if err != nil {
		log.Fatal(err)
	}
	plugin, err := create(nil)
	if err != nil {
		log.Fatal(err)
	}
	analyzers, err := plugin.BuildAnalyzers()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(analyzers[0].Name)
}
