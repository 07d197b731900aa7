package webhook_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/cozystack/placement/shim/webhook"
)

func TestABodyIsAnsweredUpToTheLimitWhetherOrNotItsLengthIsDeclared(t *testing.T) {
	s := newShim(t, allowAll)
	for size, want := range map[int]int{16 << 10: 200, 64 << 10: 200, 1 << 20: 200, webhook.MaxBodyBytes: 200, webhook.MaxBodyBytes + 1: 413, 20 << 20: 413} {
		review := podReview(size)
		for _, body := range []io.Reader{strings.NewReader(review), io.MultiReader(strings.NewReader(review))} {
			if reply := s.post("/mutate", body); reply.Code != want {
				t.Errorf("%d bytes: got %d, want %d: %s", size, reply.Code, want, reply.Body)
			}
		}
	}
}

func TestABadBodyGetsA400ThatSaysWhy(t *testing.T) {
	s := newShim(t, allowAll)
	for body, want := range map[string]string{"": "empty", podReview(300)[:200]: "unexpected EOF", strings.Repeat("[", 1<<20): "nested"} {
		if reply := s.post("/validate", strings.NewReader(body)); reply.Code != http.StatusBadRequest || !strings.Contains(reply.Body.String(), want) {
			t.Errorf("got %d %s, want %q", reply.Code, reply.Body, want)
		}
	}
}

func TestADeclaredLengthTakesNoMemory(t *testing.T) {
	s := newShim(t, allowAll)
	request := httptest.NewRequest(http.MethodPost, "/mutate", strings.NewReader(podReview(20_000)))
	request.ContentLength = webhook.MaxBodyBytes
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s.handler.ServeHTTP(httptest.NewRecorder(), request)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
		t.Errorf("20 KB took %d bytes", allocated)
	}
}

func TestOverloadIsARefusalToRetryAndPassesWithTheLoad(t *testing.T) {
	for name, c := range map[string]struct{ held, size, stillFits int }{
		"too many reviews": {held: webhook.MaxReviews, size: 300},
		"too many bytes":   {held: webhook.MaxLargeBytes / (7 << 20), size: 7 << 20, stillFits: 500},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				release := make(chan struct{})
				s := newShim(t, func(context.Context, any, any) error { <-release; return nil })
				var inFlight sync.WaitGroup
				hold := func(count int, review string) {
					for range count {
						inFlight.Go(func() {
							if response := s.review("/mutate", review); !response.Allowed {
								t.Errorf("a review within the limits got %+v", response.Result)
							}
						})
					}
					synctest.Wait()
				}
				review := podReview(c.size)
				hold(c.held, review)
				hold(c.stillFits, podReview(30_000))

				if r := s.review("/mutate", review); r.Allowed || r.Result.Code != 503 || r.Result.Details.RetryAfterSeconds == 0 {
					t.Errorf("one too many got %+v", r)
				}
				if !s.review("/shadow/mutate", review).Allowed {
					t.Error("shadow mode refused")
				}
				close(release)
				inFlight.Wait()
				hold(1, review)
			})
		})
	}
}
