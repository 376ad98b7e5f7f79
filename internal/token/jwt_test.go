package token

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/text/encoding/unicode"

	"github.com/whocan-dev/whocan/enforce"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	rsaKey   = must(rsa.GenerateKey(rand.Reader, 2048))
	ecKey    = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	otherKey = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	edKey    = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	names    = ClaimNames{User: "sub", Roles: []string{"roles"}, Permissions: "scope"}
)

type claims = map[string]any

// sign makes a token for u_1 that lasts an hour. A change to nil removes a claim.
func sign(algorithm string, key any, header, changes claims) string {
	all := jwt.MapClaims{"sub": "u_1", "exp": time.Now().Add(time.Hour).Unix(), "iss": "issuer", "aud": []string{"other", "api"}}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(jwt.GetSigningMethod(algorithm), all)
	maps.Copy(token.Header, header)
	return must(token.SignedString(key))
}

func with(header ...string) *http.Request {
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	for i := 0; i < len(header); i += 2 {
		r.Header.Add(header[i], header[i+1])
	}
	return r
}

// wantFault checks a token, which must be good if the fault is empty.
func wantFault(t *testing.T, v *Verifier, fault, token string) {
	t.Helper()
	caller, err := v.Identify(with("Authorization", "bearer "+token))
	if fault == "" && (err != nil || caller.ID != "u_1") || fault != "" && (caller.ID != "" || !errors.Is(err, enforce.ErrInvalidToken) || !strings.Contains(err.Error(), fault)) {
		t.Errorf("got %q and %v, want the fault %q", caller.ID, err, fault)
	}
}

func publicPEM(key crypto.Signer) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Public()))}))
}

func jwk(key crypto.Signer, id string, use jwkset.USE) string {
	options := jwkset.JWKOptions{Metadata: jwkset.JWKMetadataOptions{KID: id, USE: use}}
	return string(must(json.Marshal(must(jwkset.NewJWKFromKey(key.Public(), options)).Marshal())))
}

func keyFile(t *testing.T, text, algorithm string) (*Keys, error) {
	name := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return KeyFile(name, algorithm)
}

func TestWhichTokensAreGood(t *testing.T) {
	v := &Verifier{Keys: must(keyFile(t, publicPEM(rsaKey), "")), Claims: names, Issuer: "issuer", Audience: "api"}
	good := sign("RS256", rsaKey, nil, nil)
	wantFault(t, v, "", good)
	wantFault(t, v, "no key", sign("none", jwt.UnsafeAllowNoneSignatureType, nil, nil))
	wantFault(t, v, "no key", sign("HS256", []byte(publicPEM(rsaKey)), nil, nil))
	wantFault(t, v, "no key", sign("PS256", rsaKey, nil, nil))
	wantFault(t, v, "no key", sign("ES256", ecKey, claims{"jwk": json.RawMessage(jwk(ecKey, "", ""))}, nil))
	wantFault(t, v, "extension", sign("RS256", rsaKey, claims{"crit": []string{"b64"}}, nil))
	wantFault(t, v, "", sign("RS256", rsaKey, claims{"kid": []string{"odd"}}, nil))
	forged := sign("RS256", rsaKey, nil, claims{"roles": "admin"})
	wantFault(t, v, "signature", forged[:strings.LastIndex(forged, ".")]+good[strings.LastIndex(good, "."):])
	wantFault(t, v, "malformed", "not.a.token")
	wantFault(t, v, "malformed", "")
	for fault, changes := range map[string][]claims{
		"lacks":     {{"exp": nil}, {"iss": nil}, {"aud": nil}},
		"expired":   {{"exp": time.Now().Unix() - 1}, {"exp": -1}},
		"malformed": {{"exp": "never"}},
		"not valid": {{"nbf": time.Now().Unix() + 3600}},
		"issuer":    {{"iss": "another"}},
		"audience":  {{"aud": "another"}},
		"the user":  {{"sub": nil}, {"sub": " "}, {"sub": true}},
	} {
		for _, change := range changes {
			wantFault(t, v, fault, sign("RS256", rsaKey, nil, change))
		}
	}
	if caller, err := v.Identify(with("Authorization", "Bearer "+good, "Authorization", "Bearer other")); caller.ID != "" || err == nil {
		t.Errorf("two tokens gave %q and %v", caller.ID, err)
	}
	if caller, err := v.Identify(with("Authorization", "Basic "+good)); caller.ID != "" || err != nil {
		t.Errorf("another scheme gave %q and %v", caller.ID, err)
	}
}

func TestACheckedTokenStillExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := &Verifier{Keys: must(Secret("secret", "HS512")), Claims: names, Skew: time.Second}
		token := sign("HS512", []byte("secret"), nil, claims{"exp": time.Now().Unix() + 60})
		for _, fault := range []string{"", "", "expired"} {
			wantFault(t, v, fault, token)
			time.Sleep(60 * time.Second)
		}
		wantFault(t, v, "no key", sign("HS256", []byte("secret"), nil, nil))
	})
}

func TestKeyFilesAsPeopleSaveThem(t *testing.T) {
	clean := publicPEM(ecKey)
	certificate := func(key crypto.Signer, authority bool) string {
		template := &x509.Certificate{IsCA: authority, BasicConstraintsValid: true}
		return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))}))
	}
	for _, text := range []string{
		clean, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), "key: |\n  " + strings.ReplaceAll(clean, "\n", "\n  "), fmt.Sprintf("%q", clean),
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)), publicPEM(edKey) + clean,
		certificate(ecKey, true), certificate(ecKey, false) + certificate(otherKey, true),
		jwk(ecKey, "", ""), `{"keys": [{"kty": "new"}, ` + jwk(otherKey, "a", jwkset.UseEnc) + ", " + jwk(ecKey, "b", jwkset.UseSig) + "]}",
	} {
		v := &Verifier{Keys: must(keyFile(t, text, "")), Claims: names}
		wantFault(t, v, "", sign("ES256", ecKey, nil, nil))
		wantFault(t, v, "signature", sign("ES256", otherKey, nil, nil))
	}
	wantFault(t, &Verifier{Keys: must(keyFile(t, publicPEM(edKey), "")), Claims: names}, "", sign("EdDSA", edKey, nil, nil))
	wantFault(t, &Verifier{Keys: must(keyFile(t, publicPEM(rsaKey), "PS384")), Claims: names}, "", sign("PS384", rsaKey, nil, nil))

	for _, c := range []struct{ text, algorithm, fault string }{
		{"", "", "neither PEM"},
		{"hunter2", "", SecretVariable},
		{clean[:80], "", "cut short"},
		{string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY"})), "", "only the public key"},
		{publicPEM(must(rsa.GenerateKey(rand.Reader, 1024))), "", "1024 bits"},
		{publicPEM(rsaKey), "HS256", "takes RS256"},
		{`{"keys": [{"kty": "oct", "k": "c2VjcmV0"}]}`, "", "is secret"},
		{`{"jwks_uri": "https://id.example.com/keys"}`, "", "the keys are at"},
		{`{"keys": `, "", "not a JSON Web Key Set"},
	} {
		if _, err := keyFile(t, c.text, c.algorithm); err == nil || !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%q gives %v, want %q", c.text, err, c.fault)
		}
	}
	if _, err := Secret(clean, ""); err == nil {
		t.Error("a public key was taken as a shared secret")
	}
}

// A provider stands for a service, with no network, so that a test can have its own clock.
type provider struct {
	asked  atomic.Int32
	answer func(*http.Request) (int, string)
}

func (p *provider) RoundTrip(r *http.Request) (*http.Response, error) {
	p.asked.Add(1)
	status, body := p.answer(r)
	return &http.Response{StatusCode: status, Header: http.Header{"Location": {"/login"}}, Body: io.NopCloser(strings.NewReader(body))}, r.Context().Err()
}

func (p *provider) service() *Service {
	return NewService(must(url.Parse("https://id.example.com/x?key=hidden")), p, time.Second)
}

func (p *provider) wantAsked(t *testing.T, want int32) {
	t.Helper()
	if got := p.asked.Swap(0); got != want {
		t.Errorf("the service was asked %d times, want %d", got, want)
	}
}

func TestKeysRotate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		status, published := 200, jwk(ecKey, "old", "")
		p := &provider{answer: func(*http.Request) (int, string) { return status, `{"keys": [` + published + `]}` }}
		var faults []error
		v := &Verifier{Keys: JWKS(p.service(), "", func(err error) { faults = append(faults, err) }), Claims: names}
		old, fresh := sign("ES256", ecKey, claims{"kid": "old"}, nil), sign("ES256", otherKey, claims{"kid": "new"}, nil)
		wantFault(t, v, "", old)
		wantFault(t, v, "signature", sign("ES256", otherKey, claims{"kid": "old"}, nil))
		p.wantAsked(t, 1)

		published = jwk(otherKey, "new", "")
		var callers sync.WaitGroup
		for range 20 {
			callers.Go(func() { wantFault(t, v, "", fresh) })
		}
		callers.Wait()
		p.wantAsked(t, 1)
		wantFault(t, v, "no key", old)

		status = 500
		for i := range 100 {
			time.Sleep(refetchEvery * 3 / 100)
			wantFault(t, v, "no key", sign("ES256", ecKey, claims{"kid": fmt.Sprint(i)}, nil))
		}
		p.wantAsked(t, 3)
		wantFault(t, v, "", fresh)
		if text := fmt.Sprint(faults); !strings.Contains(text, "answered 500") || strings.Contains(text, "hidden") {
			t.Errorf("the faults are %s", text)
		}

		status, published = 200, ""
		if err := v.Keys.Reload(t.Context()); err == nil || !v.Keys.Empty() {
			t.Errorf("a set from which every key was withdrawn gave %v", err)
		}
		wantFault(t, v, "no key", fresh)
	})
}
