// Command empty answers any unary gRPC call with an empty message. It has placementd's TLS and
// transport settings, and no interceptor, so it shows the least that a call can cost.
package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"flag"
	"log"
	"net"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/protobuf/types/known/emptypb"
)

var service = grpc.ServiceDesc{ServiceName: "bench.Empty", Methods: []grpc.MethodDesc{{
	MethodName: "Call",
	Handler: func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		message := new(emptypb.Empty)
		return message, decode(message)
	},
}}}

func main() {
	listen := flag.String("addr", "127.0.0.1:9090", "address to serve on")
	cert := flag.String("tls-cert-file", "", "serving certificate")
	key := flag.String("tls-private-key-file", "", "its key")
	caFile := flag.String("client-ca-file", "", "CAs that sign the client's certificate")
	flag.Parse()

	pair, pairErr := tls.LoadX509KeyPair(*cert, *key)
	ca, caErr := os.ReadFile(*caFile)
	listener, listenErr := net.Listen("tcp", *listen)
	if err := errors.Join(pairErr, caErr, listenErr); err != nil {
		log.Fatal(err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}, ClientCAs: x509.NewCertPool(), ClientAuth: tls.RequireAndVerifyClientCert}
	config.ClientCAs.AppendCertsFromPEM(ca)
	server := grpc.NewServer(grpc.Creds(credentials.NewTLS(config)),
		grpc.StaticStreamWindowSize(1<<20), grpc.StaticConnWindowSize(1<<20), grpc.NumStreamWorkers(64))
	server.RegisterService(&service, nil)
	log.Fatal(server.Serve(listener))
}
