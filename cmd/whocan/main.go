// Command whocan reads a web application's source and says who can call each endpoint.
package main

import (
	"os"

	"github.com/whocan-dev/whocan/internal/cli"
)

func main() { os.Exit(cli.Main()) }
