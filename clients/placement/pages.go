package placement

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// largestPage is the most that the service gives at once.
const largestPage = 1000

// AllClasses reads every page of ListClasses.
func AllClasses(ctx context.Context, client pb.PlacementServiceClient, request *pb.ListClassesRequest) ([]*pb.Class, error) {
	return allPages(ctx, client.ListClasses, (*pb.ListClassesResponse).GetClasses, request, func(r *pb.ListClassesRequest, token string) {
		r.PageSize, r.PageToken = largestPage, token
	})
}

// AllTenants reads every page of ListTenants.
func AllTenants(ctx context.Context, client pb.PlacementServiceClient, request *pb.ListTenantsRequest) ([]*pb.Tenant, error) {
	return allPages(ctx, client.ListTenants, (*pb.ListTenantsResponse).GetTenants, request, func(r *pb.ListTenantsRequest, token string) {
		r.PageSize, r.PageToken = largestPage, token
	})
}

// AllApplications reads every page of ListApplications.
func AllApplications(ctx context.Context, client pb.PlacementServiceClient, request *pb.ListApplicationsRequest) ([]*pb.Application, error) {
	return allPages(ctx, client.ListApplications, (*pb.ListApplicationsResponse).GetApplications, request, func(r *pb.ListApplicationsRequest, token string) {
		r.PageSize, r.PageToken = largestPage, token
	})
}

func allPages[Request proto.Message, Page interface{ GetNextPageToken() string }, Item any](
	ctx context.Context,
	list func(context.Context, Request, ...grpc.CallOption) (Page, error),
	itemsOf func(Page) []Item,
	request Request,
	turnTo func(request Request, token string),
) ([]Item, error) {
	var items []Item
	for token := ""; ; {
		next := proto.CloneOf(request) // A hedged try may still be reading the last one.
		turnTo(next, token)
		page, err := list(ctx, next)
		if err != nil {
			return nil, err
		}
		items = append(items, itemsOf(page)...)
		if token = page.GetNextPageToken(); token == "" {
			return items, nil
		}
	}
}
