// Package framework loads the definitions that tell whocan the names a framework
// uses. frameworks/schema/definition.schema.json documents every field.
package framework

// SchemaVersion is the version of the definition format that this release writes and reads.
const SchemaVersion = 1

// A Definition is one JSON file.
type Definition struct {
	// ID is the file's name without its extension.
	ID string `json:"-"`
	// Origin is the file's path, or "" for a built-in definition.
	Origin string `json:"-"`
	// Hints holds the patterns of a definition in one of the specification's plain shapes.
	Hints []Hint `json:"-"`
	// Supposed holds the hypotheses that a scan takes to be true in order to test them. No file can set it.
	Supposed []Hypothesis `json:"-"`

	Name        string   `json:"name"`
	Description string   `json:"description"`
	Languages   []string `json:"languages"`
	// Priority orders definitions; a higher one is more specific and is consulted first.
	Priority     int       `json:"priority"`
	Detection    Detection `json:"detection"`
	Advice       Advice    `json:"advice"`
	Architecture struct {
		Library    Library     `json:"library"`
		Components *Components `json:"components"`
		Routing    *Routing    `json:"routing"`
		Security   struct {
			Authorization Authorization `json:"authorization"`
		} `json:"security"`
	} `json:"architecture"`
}

// Detection says how to tell that a service uses a framework.
type Detection struct {
	// Dependencies are regular expressions over the artifacts that build files name.
	Dependencies []string `json:"dependencies"`
	// Imports are the packages whose use shows the framework.
	Imports []string `json:"imports"`
}

// Advice is what the recommendation says for applications of this framework.
type Advice struct {
	Design         string `json:"design"`
	Implementation string `json:"implementation"`
	Rationale      string `json:"rationale"`
	// Enforcement is what an audit says, by topic.
	Enforcement map[string]string `json:"enforcement"`
}

// A Library stands in for code that is not in the scanned folder.
type Library struct {
	// Modules are summaries in the scanned language, by module or package name.
	Modules map[string]Module `json:"modules"`
	// Functions lists, for each primitive, the qualified symbols that behave like it.
	Functions map[string][]string `json:"functions"`
	// Methods lists, for each kind of plain value and each primitive, the methods that behave like it.
	Methods map[string]map[string][]string `json:"methods"`
	// Constants gives symbols their values.
	Constants map[string]any `json:"constants"`
	// UnseenBases says what a class with no summary is taken to derive from, by its name.
	UnseenBases []UnseenBase `json:"unseen_bases"`
	// Lookups are the functions that raise if a record does not exist.
	Lookups []RaisingLookup `json:"lookups"`
}

// A RaisingLookup is a function whose name ends in Suffix, and which may raise an instance of the class Raises.
type RaisingLookup struct {
	Suffix string `json:"suffix"`
	Raises string `json:"raises"`
}

// A Module is the summary of one library module or package.
type Module struct {
	// Aliases are other names under which the same members are found.
	Aliases []string `json:"aliases"`
	// Dialect is true if Source is written in the language's dialect.
	Dialect bool     `json:"dialect"`
	Source  []string `json:"source"`
}

// An UnseenBase makes classes whose names match Pattern derive from Class.
type UnseenBase struct {
	Pattern string `json:"pattern"`
	Class   string `json:"class"`
}

// Components describes a container that finds, configures and injects objects.
// An entry written Annotation#element names one element of an annotation.
type Components struct {
	Applications  []string      `json:"applications"`
	ScanPackages  []string      `json:"scan_packages"`
	ScanClasses   []string      `json:"scan_classes"`
	Imports       []string      `json:"imports"`
	Excludes      []string      `json:"excludes"`
	Registries    []string      `json:"registries"`
	Stereotypes   []string      `json:"stereotypes"`
	Factories     []string      `json:"factories"`
	Injectors     []string      `json:"injectors"`
	Providers     []string      `json:"providers"`
	Qualifiers    []string      `json:"qualifiers"`
	Primary       []string      `json:"primary"`
	Order         []string      `json:"order"`
	Values        []string      `json:"values"`
	Bindings      []string      `json:"bindings"`
	Starters      []string      `json:"starters"`
	Alias         string        `json:"alias"`
	Prepare       string        `json:"prepare"`
	Conditions    []Condition   `json:"conditions"`
	Settings      SettingsFiles `json:"settings"`
	AlwaysScanned []string      `json:"always_scanned"`

	// ScanGroups hold several scans, each written as a nested annotation.
	ScanGroups []string `json:"scan_groups"`
	// ScanFilters hold the filters that drop classes from a scan. Filter is the summary function that applies one.
	ScanFilters []string `json:"scan_filters"`
	Filter      string   `json:"filter"`
	// ConditionalStereotypes make a class a component only where their test passes.
	ConditionalStereotypes []Condition `json:"conditional_stereotypes"`
	// ConditionPattern matches the names of annotations that are conditions, though nothing defines them.
	ConditionPattern string `json:"condition_pattern"`
	// StartEvents are the events that end start-up. A method hears one that it takes, or that one of Listeners names.
	StartEvents []string `json:"start_events"`
	Listeners   []string `json:"listeners"`
	// ValueText is the summary function that writes one of Values as a text with placeholders, if its element is no such text.
	ValueText string `json:"value_text"`
	// Implicit makes every concrete class a component, which is made when something asks for it.
	// Only the fields that are final or annotated are then injected.
	Implicit bool `json:"implicit"`
	// OpenedBy are texts by which a build file shows that the methods of a dialect's components are not final, whatever they say.
	OpenedBy []string `json:"opened_by"`
	// PerRequest marks the classes that are made for each request, so that their other fields start empty.
	PerRequest []string `json:"per_request"`
}

// A Condition is an annotation that decides whether a component exists.
type Condition struct {
	Annotations []string `json:"annotations"`
	// Test is the summary function that is given the annotation and answers.
	Test string `json:"test"`
}

// SettingsFiles says where a framework keeps its settings and how profiles select them.
type SettingsFiles struct {
	Names          []string `json:"names"`
	Folders        []string `json:"folders"`
	ActiveProfiles string   `json:"active_profiles"`
	DefaultProfile string   `json:"default_profile"`
	Include        string   `json:"include"`
	Group          string   `json:"group"`
	OnProfile      []string `json:"on_profile"`
	Import         string   `json:"import"`
	Production     []string `json:"production"`
	ProfileMark    string   `json:"profile_mark"`
}

// Routing says how a framework's endpoints are found and served. Setup, Serve and
// Respond name summary functions.
type Routing struct {
	Annotated  *AnnotatedRouting  `json:"annotated"`
	Programmed *ProgrammedRouting `json:"programmed"`
	Registered *RegisteredRouting `json:"registered"`
	Hosted     *HostedRouting     `json:"hosted"`
	Setup      string             `json:"setup"`
	Serve      string             `json:"serve"`
	Respond    string             `json:"respond"`
}

// AnnotatedRouting describes routes that annotations declare on a container's components.
type AnnotatedRouting struct {
	Controllers []string `json:"controllers"`
	// Mappings gives each mapping annotation its HTTP method, or "" if MethodElement holds it.
	Mappings      map[string]string `json:"mappings"`
	PathElements  []string          `json:"path_elements"`
	MethodElement string            `json:"method_element"`
	// PathVariables are the annotations that bind a parameter to a variable of the path.
	PathVariables []string `json:"path_variables"`
	// VariableTypes gives the regular expression that a path variable of each type must match.
	VariableTypes map[string]string `json:"variable_types"`
	// Prefix is the summary function that gives the path in front of a controller's routes.
	Prefix string `json:"prefix"`
	// ContextPaths are the settings that put a path in front of every route, unseen by URL rules.
	ContextPaths []string `json:"context_paths"`
	// DelegateSuffix ends the names of generated interfaces that a generated controller delegates to.
	DelegateSuffix string `json:"delegate_suffix"`
	// Unlisted are the names whose mention shows that a file declares routes in a way that is not read.
	Unlisted []string `json:"unlisted"`
	// Argument is the summary function that supplies a handler's parameter.
	Argument string `json:"argument"`
	// Resources is set if set-up code mounts the controllers. Controllers then names the annotations that give a path.
	Resources *ResourceRouting `json:"resources"`
}

// ResourceRouting describes controllers that set-up code mounts, in any container.
type ResourceRouting struct {
	// Marks are the annotations that show that a file is written for the framework.
	Marks []string `json:"marks"`
	// Starters are the texts by which a file may serve resources that other modules hold.
	Starters []string `json:"starters"`
	// Clients are the annotations of types that call another service's routes.
	Clients []string `json:"clients"`
	// GeneratedSuffixes end the names of the interfaces that a build generates from an OpenAPI file.
	GeneratedSuffixes []string `json:"generated_suffixes"`
}

// ProgrammedRouting describes routes that code registers, starting from a settings module.
type ProgrammedRouting struct {
	Launchers        []string `json:"launchers"`
	SettingsVariable string   `json:"settings_variable"`
	SettingsMarker   string   `json:"settings_marker"`
	RoutesFile       string   `json:"routes_file"`
	RoutesMarker     string   `json:"routes_marker"`
	Production       []string `json:"production"`
	Development      []string `json:"development"`
	// Shared lists the names of settings modules that others build on.
	Shared []string `json:"shared"`
	// Prefetch lists the words that mark a file as worth parsing ahead of need.
	Prefetch []string `json:"prefetch"`
}

// HostedRouting finds the services of a declared language whose summary starts them, in Setup, and lists their routes.
type HostedRouting struct {
	// Mentions are texts of which a file that uses the framework holds one. Applications are regular expressions over those that start a service.
	Mentions     []string `json:"mentions"`
	Applications []string `json:"applications"`
	// SettingsFiles are those of a module that settings are read from, the most trusted first.
	SettingsFiles []string `json:"settings_files"`
}

// RegisteredRouting describes routes that code registers on objects, which the summaries announce as routers.
type RegisteredRouting struct {
	// Applications are regular expressions over source that may make an application, and Routers over source that may hold routes.
	Applications []string `json:"applications"`
	Routers      []string `json:"routers"`
	// Launchers are the names of the files that a server is usually pointed at, the most trusted first.
	Launchers []string `json:"launchers"`
	// SettingsFiles are the YAML or JSON files of a project that libraries read settings from, the most trusted first.
	SettingsFiles []string `json:"settings_files"`
}

// Authorization describes a framework's guards, beyond what its summaries say.
type Authorization struct {
	Annotations []GuardAnnotation `json:"annotations"`
	// Setup is the summary function that runs once in each container whose service has the definition's dependencies, if it names any.
	Setup string `json:"setup"`
	// Enforcers are the types and annotations of classes that only run if they are registered in a way that a summary knows.
	Enforcers []string `json:"enforcers"`
	// RuleTypes are the types whose mention marks a file as holding URL rules.
	RuleTypes []string `json:"rule_types"`
	// RuleFiles are the extensions of other files that may hold URL rules, and that cannot be read.
	RuleFiles []string `json:"rule_files"`
	// Mechanisms describes the guards that summaries report, by pattern.
	Mechanisms map[string]Mechanism `json:"mechanisms"`
	// Hooks gives the type of mechanism that an application's method is when a library calls it.
	Hooks map[string]string `json:"hooks"`
	// Vocabulary holds regular expressions over names, by what such names mean.
	Vocabulary map[Word][]string `json:"vocabulary"`
	// Hypotheses are the claims of a model that a scan has borne out.
	Hypotheses []Hypothesis `json:"hypotheses"`
}

// A GuardAnnotation is a family of annotations that guard a method. Of one family,
// only the declaration nearest to the method counts.
type GuardAnnotation struct {
	Annotations []string `json:"annotations"`
	// Test is the summary function that is given the annotation and says who passes.
	Test string `json:"test"`
	// EnabledBy lists the switches of which one must be on. If it is empty, the family always applies.
	EnabledBy []Switch `json:"enabled_by"`
	// EnabledIf is the summary function that is given the annotation. It says where the family applies, or gives the reason why it does not.
	EnabledIf string `json:"enabled_if"`
}

// A Switch is an annotation on an active component whose Element is true.
type Switch struct {
	Annotation string `json:"annotation"`
	Element    string `json:"element"`
	Default    bool   `json:"default"`
	// Exclusive makes the first family that a method has the only one that counts.
	Exclusive bool `json:"exclusive"`
}

// A Mechanism describes one of a framework's guards.
type Mechanism struct {
	Type        string `json:"type"`
	Description string `json:"description"`
}

// A Hint is a name that a plain definition says may guard an endpoint. It proves nothing.
type Hint struct {
	Category string
	// Pattern is a regular expression over the qualified name of an annotation, decorator or function.
	Pattern string
}
