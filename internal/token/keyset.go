package token

import (
	"bytes"
	"cmp"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"
)

const minRSABits = 2048

// A keySet never changes.
type keySet struct {
	keys []key
	// source is what the keys were read from, to tell whether they have changed.
	source string
}

// A key checks signatures of one algorithm. A token never chooses it.
type key struct {
	id, algorithm string
	material      any
}

// find is a jwt.Keyfunc.
func (s *keySet) find(token *jwt.Token) (any, error) {
	if _, critical := token.Header["crit"]; critical {
		return nil, errCritical
	}
	var found jwt.VerificationKeySet
	id := token.Header["kid"]
	for _, k := range s.keys {
		if k.algorithm == token.Method.Alg() && (id == nil || k.id == "" || id == k.id) {
			found.Keys = append(found.Keys, k.material)
		}
	}
	if len(found.Keys) == 0 {
		return nil, errUnknownKey
	}
	return found, nil
}

// pin gives a key the algorithm that is asked for, or else the usual one of its kind.
func pin(id string, material any, algorithm string) (key, error) {
	var fit []string
	switch m := material.(type) {
	case []byte:
		fit = []string{"HS256", "HS384", "HS512"}
	case *rsa.PublicKey:
		if m.N.BitLen() < minRSABits {
			return key{}, fmt.Errorf("an RSA key of %d bits is too weak; it needs %d", m.N.BitLen(), minRSABits)
		}
		fit = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512"}
	case *ecdsa.PublicKey:
		fit = map[string][]string{"P-256": {"ES256"}, "P-384": {"ES384"}, "P-521": {"ES512"}}[m.Params().Name]
	case ed25519.PublicKey:
		fit = []string{"EdDSA"}
	}
	switch {
	case len(fit) == 0:
		return key{}, errors.New("the key is not of a kind that signs JWTs: RSA, P-256, P-384, P-521 or Ed25519")
	case algorithm != "" && !slices.Contains(fit, algorithm):
		return key{}, fmt.Errorf("the algorithm %q does not fit the key, which takes %s", algorithm, strings.Join(fit, ", "))
	}
	return key{id, cmp.Or(algorithm, fit[0]), material}, nil
}

// parseJWKS reads the public signing keys of a set. Providers publish others beside them,
// so one that cannot be used is an error only if none can.
func parseJWKS(data []byte, algorithm string) (*keySet, error) {
	var document struct {
		Keys []json.RawMessage `json:"keys"`
		Kind string            `json:"kty"`
		URI  string            `json:"jwks_uri"`
	}
	switch err := json.Unmarshal(data, &document); {
	case err != nil:
		return nil, fmt.Errorf("it is not a JSON Web Key Set: %w", err)
	case document.Kind != "":
		document.Keys = []json.RawMessage{data}
	case document.URI != "":
		return nil, fmt.Errorf("it is a discovery document; the keys are at %q", document.URI)
	case document.Keys == nil:
		return nil, errors.New(`it is not a JSON Web Key Set: it has no "keys"`)
	}
	set := &keySet{source: string(data)}
	var fault error
	for _, raw := range document.Keys {
		if k, err := parseJWK(raw, algorithm); err != nil {
			fault = cmp.Or(fault, err)
		} else {
			set.keys = append(set.keys, k)
		}
	}
	if len(set.keys) == 0 {
		return set, fmt.Errorf("it has no key for checking signatures: %w", cmp.Or(fault, errors.New("the set is empty")))
	}
	return set, nil
}

func parseJWK(raw []byte, algorithm string) (key, error) {
	var m jwkset.JWKMarshal
	switch err := json.Unmarshal(raw, &m); {
	case err != nil:
		return key{}, err
	case m.KTY == jwkset.KtyOct || m.D != "":
		return key{}, fmt.Errorf("the key %q is secret, and only public ones are taken", m.KID)
	case m.USE != "" && m.USE != jwkset.UseSig, len(m.KEYOPS) > 0 && !slices.Contains(m.KEYOPS, jwkset.KeyOpsVerify):
		return key{}, fmt.Errorf("the key %q is for another use", m.KID)
	}
	// Certificates add nothing to the key, and providers spell their thumbprints in several ways.
	m.X5C, m.X5T, m.X5TS256, m.X5U = nil, "", "", ""
	jwk, err := jwkset.NewJWKFromMarshal(m, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{})
	if err != nil {
		return key{}, fmt.Errorf("the key %q cannot be read: %w", m.KID, err)
	}
	return pin(m.KID, jwk.Key(), cmp.Or(m.ALG.String(), algorithm))
}

// parsePEM reads public keys and certificates.
func parsePEM(text, algorithm string) (*keySet, error) {
	// A key that went through JSON, YAML or a variable may have its line ends spelt out, or be indented.
	var rest []byte
	for line := range strings.Lines(strings.ReplaceAll(text, `\n`, "\n")) {
		rest = append(append(rest, strings.Trim(line, " \t\r\n\"'")...), '\n')
	}
	set, blocks := &keySet{source: text}, bytes.Count(rest, []byte("-----BEGIN"))
	for range blocks {
		var block *pem.Block
		if block, rest = pem.Decode(rest); block == nil {
			return nil, errors.New("a PEM block is damaged or cut short")
		}
		material, authority, err := publicKey(block)
		if err != nil {
			return nil, err
		}
		if authority && len(set.keys) > 0 {
			continue // The rest of a certificate's chain signs no tokens.
		}
		k, err := pin("", material, algorithm)
		if err != nil {
			return nil, err
		}
		set.keys = append(set.keys, k)
	}
	if len(set.keys) == 0 {
		return nil, errors.New("it is neither PEM (-----BEGIN PUBLIC KEY-----) nor a JSON Web Key; a shared secret goes in " + SecretVariable)
	}
	return set, nil
}

// publicKey also says whether the block is the certificate of an authority.
func publicKey(block *pem.Block) (material any, authority bool, err error) {
	switch block.Type {
	case "CERTIFICATE":
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, false, err
		}
		return certificate.PublicKey, certificate.IsCA, nil
	case "PUBLIC KEY", "RSA PUBLIC KEY":
		material, err = jwkset.LoadX509KeyInfer(block)
		return material, false, err
	}
	return nil, false, fmt.Errorf(`it holds a block of type %q; give only the public key, which "openssl pkey -pubout" prints`, block.Type)
}
