// Command reference writes the provider's reference pages, from its schema and its examples, in the
// layout that the registries read.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/cozystack/placement/clients/terraform-provider-placement/provider"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: reference EXAMPLES_DIR OUTPUT_DIR")
	}
	if err := write(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func write(examples, output string) error {
	schemas, err := providerserver.NewProtocol6(provider.New())().GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return err
	}
	if len(schemas.Diagnostics) > 0 {
		return errors.New(schemas.Diagnostics[0].Detail)
	}
	index := page{file: "index.md", title: "placement provider", schema: schemas.Provider, examples: filepath.Join(examples, "provider")}
	for _, group := range []struct {
		folder, noun string
		schemas      map[string]*tfprotov6.Schema
	}{{"resources", "resource", schemas.ResourceSchemas}, {"data-sources", "data source", schemas.DataSourceSchemas}} {
		for name, schema := range group.schemas {
			index.children = append(index.children, page{
				file:  group.folder + "/" + strings.TrimPrefix(name, "placement_") + ".md",
				title: name + " (" + group.noun + ")", schema: schema, examples: filepath.Join(examples, group.folder, name),
			})
		}
	}
	for _, page := range append(index.children, index) {
		if err := page.write(output); err != nil {
			return err
		}
	}
	return nil
}
