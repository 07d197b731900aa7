// Command terraform-provider-placement is the Placement provider for OpenTofu and Terraform.
package main

//go:generate go run ./reference examples ../../docs/terraform

import (
	"cmp"
	"context"
	"flag"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"github.com/cozystack/placement/clients/terraform-provider-placement/provider"
)

func main() {
	debug := flag.Bool("debug", false, "run on its own, for a debugger to attach to")
	flag.Parse()
	quietUnlessAsked()
	options := providerserver.ServeOpts{Address: "registry.terraform.io/cozystack/placement", Debug: *debug}
	if err := providerserver.Serve(context.Background(), provider.New, options); err != nil {
		log.Fatal(err)
	}
}

// quietUnlessAsked stops the SDK from writing trace lines for Terraform to parse and throw away,
// which slows a large plan.
func quietUnlessAsked() {
	if cmp.Or(os.Getenv("TF_LOG"), os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG_SDK")) == "" {
		_ = os.Setenv("TF_LOG_SDK", "off") // It fails only for a malformed name.
	}
}
