package harness

import (
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// Reissue gives one of this cluster's service account tokens another time of expiry. The apiserver
// issues none that lasts under ten minutes, which no test can wait for.
func (c *Cluster) Reissue(token string, expires time.Time) (string, error) {
	encoding, parts := base64.RawURLEncoding, strings.Split(token, ".")
	if len(parts) != 3 {
		return "", errors.New("it is not a service account's token")
	}
	var claims map[string]any
	payload, decodeErr := encoding.DecodeString(parts[1])
	pair, keyErr := tls.LoadX509KeyPair(c.serving.Cert, c.serving.Key)
	if err := errors.Join(decodeErr, keyErr, json.Unmarshal(payload, &claims)); err != nil {
		return "", err
	}
	issued := expires.Add(-24 * time.Hour).Unix()
	claims["iat"], claims["nbf"], claims["exp"] = issued, issued, expires.Unix()
	payload, err := json.Marshal(claims)
	if err != nil {
		return "", err
	}
	signed := parts[0] + "." + encoding.EncodeToString(payload)
	digest := sha256.Sum256([]byte(signed))
	r, s, err := ecdsa.Sign(rand.Reader, pair.PrivateKey.(*ecdsa.PrivateKey), digest[:])
	if err != nil {
		return "", err
	}
	return signed + "." + encoding.EncodeToString(append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...)), nil
}
