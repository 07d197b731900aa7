package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/cozystack/placement/test/harness/local"
)

const protoPackage = "placement.v1."

// api compiles the .proto files, since the generated Go keeps no comments to reflect on.
func api(p *page) error {
	root := filepath.Join(local.Root(), "proto")
	names, err := fs.Glob(os.DirFS(root), "placement/v1/*.proto")
	if err != nil {
		return err
	}
	compiler := protocompile.Compiler{
		Resolver:       protocompile.WithStandardImports(&protocompile.SourceResolver{ImportPaths: []string{root}}),
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	files, err := compiler.Compile(context.Background(), names...)
	if err != nil {
		return err
	}
	p.paragraph("# API reference")
	p.paragraph("[Calling the API](../api.md) has examples.")
	for _, file := range files {
		for _, each := range all(file.Services()) {
			service(p, each)
		}
	}
	p.paragraph("## Types")
	for _, file := range files {
		types(p, file.Messages(), file.Enums())
	}
	return nil
}

func service(p *page, s protoreflect.ServiceDescriptor) {
	var rows [][]string
	for _, method := range all(s.Methods()) {
		response := link(method.Output())
		if method.IsStreamingServer() {
			response = "stream of " + response
		}
		rows = append(rows, []string{code(string(method.Name())), link(method.Input()), response, comment(method)})
	}
	p.paragraph("## " + string(s.FullName()))
	p.paragraph(comment(s))
	p.table([]string{"Call", "Request", "Response", "Meaning"}, rows)
}

func types(p *page, messages protoreflect.MessageDescriptors, enums protoreflect.EnumDescriptors) {
	section := func(d protoreflect.Descriptor, header []string, rows [][]string) {
		p.paragraph("### " + shortName(d))
		p.paragraph(comment(d))
		p.table(header, rows)
	}
	for _, message := range all(messages) {
		if message.IsMapEntry() {
			continue
		}
		var rows [][]string
		for _, field := range all(message.Fields()) {
			rows = append(rows, []string{code(string(field.Name())), fieldType(field), comment(field)})
		}
		section(message, []string{"Field", "Type", "Meaning"}, rows)
		types(p, message.Messages(), message.Enums())
	}
	for _, enum := range all(enums) {
		var rows [][]string
		for _, value := range all(enum.Values()) {
			rows = append(rows, []string{code(string(value.Name())), comment(value)})
		}
		section(enum, []string{"Value", "Meaning"}, rows)
	}
}

func fieldType(field protoreflect.FieldDescriptor) string {
	name := field.Kind().String()
	switch {
	case field.IsMap():
		return "map of " + fieldType(field.MapKey()) + " to " + fieldType(field.MapValue())
	case field.Message() != nil:
		name = link(field.Message())
	case field.Enum() != nil:
		name = link(field.Enum())
	}
	switch {
	case field.IsList():
		return "list of " + name
	case field.HasOptionalKeyword():
		return "optional " + name
	case field.ContainingOneof() != nil:
		return name + ", one of " + code(string(field.ContainingOneof().Name()))
	}
	return name
}

func link(d protoreflect.Descriptor) string {
	name := shortName(d)
	if name == string(d.FullName()) {
		return name
	}
	return fmt.Sprintf("[%s](#%s)", name, strings.ToLower(strings.ReplaceAll(name, ".", "")))
}

func shortName(d protoreflect.Descriptor) string {
	return strings.TrimPrefix(string(d.FullName()), protoPackage)
}

func comment(d protoreflect.Descriptor) string {
	return strings.TrimSpace(strings.ReplaceAll(d.ParentFile().SourceLocations().ByDescriptor(d).LeadingComments, "\n ", "\n"))
}

func all[T any](list interface {
	Len() int
	Get(int) T
}) []T {
	items := make([]T, list.Len())
	for i := range items {
		items[i] = list.Get(i)
	}
	return items
}
