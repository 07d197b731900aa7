package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"google.golang.org/protobuf/proto"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
)

type application struct {
	Namespace string `tfsdk:"namespace"`
	Kind      string `tfsdk:"application_kind"`
	Name      string `tfsdk:"application_name"`
}

func (a application) ref() *pb.ApplicationRef { return &pb.ApplicationRef{Kind: a.Kind, Name: a.Name} }

func aboutApplication(others dataMembers) dataMembers {
	others["namespace"] = question("The tenant's namespace.")
	others["application_kind"] = question("The application's kind in `apps.cozystack.io`, such as `Postgres`.")
	others["application_name"] = question("The application's name. It need not exist yet.")
	return others
}

var resolvedClassSchema = schema.Schema{
	MarkdownDescription: "The class that an application's new pods get, and whose choice that is.",
	Attributes: aboutApplication(dataMembers{
		"scheduling_class": answer("The class; empty for none."),
		"source":           answer("`application`, `tenant` or `none`."),
		"warnings":         answers("Why a class that was asked for is passed over."),
	}),
}

type resolvedClass struct {
	application
	Class    types.String `tfsdk:"scheduling_class"`
	Source   types.String `tfsdk:"source"`
	Warnings []string     `tfsdk:"warnings"`
}

func readResolvedClass(ctx context.Context, s *session, m *resolvedClass, diagnostics *diag.Diagnostics) error {
	resolved, err := s.service.ResolveClass(ctx, &pb.ResolveClassRequest{Namespace: m.Namespace, Application: m.ref(), AtLeast: s.atLeast()})
	m.Class, m.Source = types.StringValue(resolved.GetSchedulingClass()), types.StringValue(placement.SourceName(resolved.GetSource()))
	m.Warnings = neverNull(resolved.GetWarnings())
	warn(diagnostics, "Placement warns about "+m.Kind+" "+m.Name, m.Warnings...)
	return err
}

var applicationCheckSchema = schema.Schema{
	MarkdownDescription: "Fails the plan, with admission's own message, if an application may not name a class. " +
		"As in admission, one that exists may keep a class that has left the list, with a warning.",
	Attributes: aboutApplication(dataMembers{
		"scheduling_class": schema.StringAttribute{Optional: true, MarkdownDescription: "The class that it is to name. None is always allowed."},
		"accepted_classes": answers("The classes that it may name."),
		"warnings":         answers("Cautions that do not refuse it."),
	}),
}

type applicationCheck struct {
	application
	Class    types.String `tfsdk:"scheduling_class"`
	Accepted []string     `tfsdk:"accepted_classes"`
	Warnings []string     `tfsdk:"warnings"`
}

func readApplicationCheck(ctx context.Context, s *session, m *applicationCheck, diagnostics *diag.Diagnostics) error {
	question := &pb.ValidateApplicationRequest{Namespace: m.Namespace, Application: m.ref(), SchedulingClass: m.Class.ValueString(), AtLeast: s.atLeast()}
	verdict, err := s.service.ValidateApplication(ctx, question)
	var stored *pb.Application
	if err == nil && !verdict.GetAllowed() {
		// Admission is more lenient with an update, and only a refusal is worth finding out whether this is one.
		stored, err = s.findApplication(ctx, m.application)
	}
	if stored != nil {
		update := proto.CloneOf(question)
		update.OldSchedulingClass = stored.GetRequestedClass()
		verdict, err = s.service.ValidateApplication(ctx, update)
	}
	if err != nil {
		return err
	}
	m.Accepted, m.Warnings = neverNull(verdict.GetAcceptedClasses()), neverNull(verdict.GetWarnings())
	if verdict.GetAllowed() {
		m.Warnings = append(m.Warnings, stored.GetWarnings()...)
	}
	warn(diagnostics, "Placement warns about "+m.Kind+" "+m.Name, m.Warnings...)
	failed(diagnostics, "Placement refuses "+m.Kind+" "+m.Name, refusal(verdict.GetViolations()))
	return nil
}

// findApplication gives nil if there is no such application yet.
func (s *session) findApplication(ctx context.Context, a application) (*pb.Application, error) {
	similar, err := placement.AllApplications(ctx, s.service, &pb.ListApplicationsRequest{Namespace: a.Namespace, Search: a.Name})
	for _, candidate := range similar {
		if proto.Equal(candidate.GetApplication(), a.ref()) {
			return candidate, nil
		}
	}
	return nil, err
}
