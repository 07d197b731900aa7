package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// reader fills in the answers of a model that holds the questions. Its error means "could not tell".
type reader[Model any] func(context.Context, *session, *Model, *diag.Diagnostics) error

type dataSource[Model any] struct {
	session *session
	name    string
	schema  schema.Schema
	read    reader[Model]
}

func newDataSource[Model any](s *session, name string, schema schema.Schema, read reader[Model]) func() datasource.DataSource {
	return func() datasource.DataSource { return dataSource[Model]{s, name, schema, read} }
}

func (d dataSource[Model]) Metadata(_ context.Context, request datasource.MetadataRequest, response *datasource.MetadataResponse) {
	response.TypeName = request.ProviderTypeName + "_" + d.name
}

func (d dataSource[Model]) Schema(_ context.Context, _ datasource.SchemaRequest, response *datasource.SchemaResponse) {
	response.Schema = d.schema
}

func (d dataSource[Model]) Read(ctx context.Context, request datasource.ReadRequest, response *datasource.ReadResponse) {
	var model Model
	if response.Diagnostics.Append(request.Config.Get(ctx, &model)...); response.Diagnostics.HasError() {
		return
	}
	err := errUnknownSettings
	if d.session.configured() {
		err = patiently(ctx, callTimeout, func(ctx context.Context) error { return d.read(ctx, d.session, &model, &response.Diagnostics) })
	}
	if !failed(&response.Diagnostics, "Cannot read the "+strings.ReplaceAll(d.name, "_", " ")+" from Placement", err) {
		response.Diagnostics.Append(response.State.Set(ctx, &model)...)
	}
}

type dataMembers = map[string]schema.Attribute

var notEmpty = []validator.String{stringvalidator.LengthAtLeast(1)}

func question(description string) schema.Attribute {
	return schema.StringAttribute{Required: true, MarkdownDescription: description, Validators: notEmpty}
}

func answer(description string) schema.Attribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: description}
}

func answers(description string) schema.Attribute {
	return schema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: description}
}

func flag(description string) schema.Attribute {
	return schema.BoolAttribute{Computed: true, MarkdownDescription: description}
}

// neverNull makes a list that `length` and `contains` accept.
func neverNull(list []string) []string { return append([]string{}, list...) }
