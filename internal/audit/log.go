package audit

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/matrix"
)

const maxLogSize = 256 << 20

// ofDenial tells the record of a denial from the others in a log, and ofGrant that of a decision to allow.
var (
	ofDenial = wordsLike(`(?i)authz?_fail|den(ied|y|ial)|forbidden|unauthori[sz]ed|unauthenticated|not.owner|insufficient.(role|scope|perm)|missing.scope`)
	ofGrant  = wordsLike(`(?i)(denied|forbidden)"?\s*[=:]\s*"?false|"?(decision|outcome|result)"?\s*[=:]\s*"?(allow|grant|permit)`)
)

// template matches a route with a variable, which names no one resource.
var template = wordsLike(`[{<*]|/:`)

// A Log is what a running service has logged: JSON, key=value pairs or plain text.
type Log struct {
	file, text string
}

// LoadLog reads a log.
func LoadLog(file string) (*Log, error) {
	data, err := document.ReadFile(file, maxLogSize)
	if err != nil {
		return nil, err
	}
	text := document.Text(data)
	if strings.ContainsRune(text[:min(len(text), 512)], 0) || strings.HasPrefix(text, "\x1f") {
		return nil, fmt.Errorf("%s is not text; unpack it if it is compressed", file)
	}
	return &Log{file, text}, nil
}

// each visits the records of denials. A record is a line, or a JSON object that starts on one.
func (l *Log) each(visit func(name string, record matrix.Record)) {
	for rest, number := l.text, 1; rest != ""; {
		line, _, _ := strings.Cut(rest, "\n")
		whole, fields := line, []matrix.Field(nil)
		if start := strings.IndexByte(line, '{'); start >= 0 {
			var object map[string]any
			decoder := json.NewDecoder(strings.NewReader(rest[start:]))
			if decoder.UseNumber(); decoder.Decode(&object) == nil {
				whole, line, fields = rest[:start+int(decoder.InputOffset())], line[:start], flatten("", object)
			}
		}
		if ofDenial.in(whole) && !ofGrant.in(whole) {
			visit(fmt.Sprintf("line %d", number), matrix.Record{Location: matrix.Location{File: l.file, Line: number}, Fields: append(fields, flatten("", line)...)})
		}
		number += strings.Count(whole, "\n")
		if rest = rest[len(whole):]; strings.HasPrefix(rest, "\n") {
			rest, number = rest[1:], number+1
		}
	}
}

// flatten lists the plain values in a record. The fields that a text spells out come before it.
func flatten(key string, value any) (fields []matrix.Field) {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, flatten(strings.TrimPrefix(key+"."+name, "."), value[name])...)
		}
	case []any:
		for _, item := range value {
			fields = append(fields, flatten(key, item)...)
		}
	case nil:
	default:
		text := fmt.Sprint(value)
		fields = append(pairsIn(text), matrix.Field{Key: key, Value: text, Origin: matrix.Constant})
		if key == "" || strings.Contains(text, " ") {
			for word := range strings.FieldsSeq(text) {
				if strings.HasPrefix(word, "/") && !template.in(word) {
					fields = append(fields, matrix.Field{Value: word, Origin: matrix.Path})
				}
			}
		}
	}
	return fields
}

// addLine is add for a line of a log. Lines of which the same is said share one step, at the first of them.
func (t *tally) addLine(line string, status Status, at matrix.Location, note string) {
	if i := slices.IndexFunc(t.remarks, func(r *remark) bool { return r.Note == note }); i >= 0 {
		at = t.remarks[i].Location
	}
	t.add(subject{name: line}, status, at, note)
}

// orEmpty is the finding of a tally over the log's records.
func (l *Log) orEmpty(t *tally) finding {
	if len(t.subjects) == 0 {
		return found(Unknown, matrix.Location{File: l.file}, "this log has no record of a denial")
	}
	return t.finding()
}

// Empty reports whether the log has no record of a denial.
func (l *Log) Empty() bool { return !ofDenial.in(l.text) }
