package catalog

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/whocan-dev/whocan/internal/matrix"
)

const scanVersion = 1

func (s *Source) readScan(data []byte, service string) error {
	var report struct {
		SchemaVersion int `json:"schema_version"`
		Filter        *struct{ Shown, Total int }
		Evidence      struct {
			Matrix struct {
				Endpoints []struct {
					Method, Route, Service string
					Aliases                []string
					Location               matrix.Location
				}
			} `json:"access_control_matrix"`
		}
	}
	if err := json.Unmarshal(data, &report); err != nil {
		return err
	}
	if report.SchemaVersion > scanVersion {
		return fmt.Errorf("unsupported schema_version %d; this whocan reads version %d", report.SchemaVersion, scanVersion)
	}
	if f := report.Filter; f != nil && f.Shown < f.Total {
		s.Unusable += f.Total - f.Shown
		s.warn("the scan was filtered, so %d of its %d endpoints are missing", f.Total-f.Shown, f.Total)
	}
	var services Services
	for _, e := range report.Evidence.Matrix.Endpoints {
		if services.Keeps(service, e.Service) {
			for _, route := range append([]string{e.Route}, e.Aliases...) {
				s.add(e.Method, route, Endpoint{Handler: e.Location})
			}
		}
	}
	warning, err := services.Check(service)
	if warning != "" {
		s.warn("%s", warning)
	}
	return err
}

// Services gathers the names of a scan's services, while its endpoints are narrowed to one.
type Services []string

// Keeps reports whether an endpoint of the named service is wanted. All are, if none was chosen.
func (s *Services) Keeps(chosen, name string) bool {
	if n := len(*s); n == 0 || (*s)[n-1] != name {
		*s = append(*s, name)
	}
	return chosen == "" || chosen == name
}

// Check fails if the chosen service is not there, and warns if there are several and none was chosen.
func (s Services) Check(chosen string) (warning string, err error) {
	for _, name := range s {
		if name == chosen {
			return "", nil
		}
	}
	if chosen != "" {
		return "", fmt.Errorf("the scan has no service %q; it has %s", chosen, strings.Join(s, ", "))
	}
	if len(s) > 1 {
		warning = "the scan has several services, which are taken as one; pick one with --service: " + strings.Join(s, ", ")
	}
	return warning, nil
}
