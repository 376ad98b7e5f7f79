package guards

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/routes"
)

// maxSwitches is how many of the flags that a request tested last are tried in their other state.
const maxSwitches = 3

// trySwitchedOn is try, except that a route which a stored setting or a flag switches off is judged for the most open value of that.
func (j *Judge) trySwitchedOn(route *routes.Route, method, path string) verdict {
	m := j.m
	var off verdict
	for known := -1; known != m.Verifiers(); {
		known, m.LastSetting = m.Verifiers(), ""
		off = j.try(route, method, path, nil)
	}
	if !off.switchedOff {
		return off
	}
	switches := m.Switches
	if on, ok := j.tryOtherSetting(route, method, path); ok {
		return on
	}
	if off.requirement.Level() == access.LevelUnknown {
		for _, flag := range slices.Backward(switches[max(0, len(switches)-maxSwitches):]) {
			if on, ok := j.tryOtherState(flag, route, method, path); ok {
				return on
			}
		}
	}
	return off
}

func (j *Judge) tryOtherSetting(route *routes.Route, method, path string) (verdict, bool) {
	m := j.m
	if m.LastSetting == "" {
		return verdict{}, false
	}
	m.FreeSetting = m.LastSetting
	defer func() { m.FreeSetting = "" }()
	on := j.try(route, method, path, nil)
	if on.switchedOff {
		return on, false
	}
	m.Program.Log.Once(matrix.Assumed, route.Site, "The default of the stored setting %s switches some routes off. They are judged as if it switched them on.", m.FreeSetting)
	on.evidence = append(on.evidence, matrix.Step{Note: "this holds once the stored setting " + m.FreeSetting + " switches the route on"})
	return on, true
}

func (j *Judge) tryOtherState(flag eval.Switch, route *routes.Route, method, path string) (verdict, bool) {
	j.m.FreeSwitch = flag
	defer func() { j.m.FreeSwitch = eval.Switch{} }()
	on := j.try(route, method, path, nil)
	if on.switchedOff {
		return on, false
	}
	j.m.Program.Log.Once(matrix.Assumed, route.Site, "As start-up leaves it, %s keeps every request from some routes. They are judged as if it had changed.", flag)
	on.evidence = append(on.evidence, matrix.Step{Note: "this holds once " + flag.String() + " has changed"})
	return on, true
}
