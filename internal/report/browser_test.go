//go:build browser

package report

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A tab is a report that is open in the browser.
type tab struct {
	t       *testing.T
	ctx     context.Context
	address string
	// troubles are the errors, messages and requests that the page has caused.
	troubles []string
	mutex    sync.Mutex
}

func TestBrowser(t *testing.T) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	// chromedp turns background networking off, and the sandbox only for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	defer release()
	browser, quit := chromedp.NewContext(allocator)
	defer quit()
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name string
		scan *Scan
		test func(*tab)
	}{
		{"findings", reviewedClinic(), testFindings},
		{"filters", reviewedClinic(), testFilters},
		{"keyboard", reviewedClinic(), testKeyboard},
		{"narrow", reviewedClinic(), testNarrowWindow},
		{"themes and print", reviewedClinic(), testThemesAndPrint},
		{"no script", reviewedClinic(), testWithoutScript},
		{"markup", scanSaying(markup), testMarkup},
		{"empty", scanOf(), testEmpty},
		{"large", largeScan(10000), testLarge},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "report.html")
			if err := os.WriteFile(file, []byte(render(t, "html", c.scan, Display{})), 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, closeTab := chromedp.NewContext(browser)
			defer closeTab()
			ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
			defer cancel()
			b := &tab{t: t, ctx: ctx, address: (&url.URL{Scheme: "file", Path: file}).String()}
			b.must(chromedp.Listen(ctx, b.watch))
			b.do(chromedp.EmulateViewport(1300, 800), chromedp.Navigate(b.address))
			c.test(b)
			if troubles := b.takeTroubles(); troubles != "" {
				t.Errorf("the page caused:\n%s", troubles)
			}
		})
	}
}

func testFindings(b *tab) {
	b.sees(".view h2", "6 of 10 endpoints protected (60.0%)|Findings|Unknown, so not counted as protected|Open to anyone, because no rule covers them")
	b.sees(".finding .hit", "line(19); // src/main/java/clinic/PetController.java|line(14); // src/main/java/clinic/UserController.java")
	b.click("#severities .low")
	b.sees(".message", "a library's route is open.")
	b.click("#severities .low")
	// chromedp types a character even if the page takes its key.
	b.press("/" + kb.Backspace + "sibling")
	b.sees(".message", "anyone can delete a pet.")

	b.click(".finding a.endpoint")
	b.sees("#detail h2, #detail .callout", "DELETE /pets/{id}|Finding, high anyone can delete a pet.|Never runs @Secured: securedEnabled is not set")
	b.click(".finding a.live")
	b.sees(".route, #detail", "/pets|/pets/{id}")
	b.eval("history.back()")
	b.sees("#detail h2, .message", "anyone can delete a pet.|DELETE /pets/{id}")

	b.click("[data-view=notes]")
	b.sees(".view h2", "Overrides|Hidden findings|Stale ignores|AI|Skipped or assumed")
}

func testFilters(b *tab) {
	b.press("2/users -delete")
	b.sees(".route", "/api/users|/api/users/me|/api/users/{id}")
	b.click("#access .restricted")
	b.sees("#status, .route", "1 of 10 endpoints|/api/users")
	b.click("#reset")

	b.click("#head [title='View as ADMIN']")
	b.sees("#status", "9 of 10 endpoints, 2 of them maybe")
	b.choose("#reach", "own")
	b.sees(".route", longRoute+"|/api/users")
	b.choose("#reach", "not")
	b.is("[...document.querySelectorAll('.row .cell')].map((cell) => cell.classList[1]).join()", "no,no,part,part")
	b.do(chromedp.Reload())
	b.sees(".route", "/api/users/{id}")
	b.click("#reset")

	b.choose("#method", "writes")
	b.choose("#group", "path")
	b.sees(".group .cut, .method", "/api/users|DELETE|/hooks|POST|ANY|/pets|DELETE")
	b.click("#reset")
	b.choose("#mark", "hypothesis")
	b.sees(".route, .mark", "/api/users/me|hypothesis")
	b.click(".row .route")
	b.sees("#detail .callout", "AI hypothesis a model says that TenantFilter needs a signed-in user; the scan alone says public")
	b.sees("#detail .evidence :is(p, .hit)", "/api/** needs a signed-in user|src/main/java/clinic/SecurityConfig.java:22|line(22); // src/main/java/clinic/SecurityConfig.java")

	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.address+"#view=endpoints&q=hooks&as=role:GONE&endpoint=gone"))
	b.is("String(document.getElementById('reach').hidden)", "true")
	b.click("#fold")
	b.is("[...document.querySelectorAll('.group .cell')].map((cell) => cell.title).join('|')", "anonymous can call 0 of 2, and maybe 1 more|authenticated can call 1 of 2, and maybe 1 more")
}

func testKeyboard(b *tab) {
	b.press("jj" + kb.Enter)
	b.sees("[open] .message", "anyone can delete a pet.|a library's route is open.")
	b.press("2" + kb.ArrowDown + kb.Enter)
	b.sees("#detail h2", "GET /actuator/health")
	b.press("jj")
	b.sees("#detail h2", "POST /hooks/billing")
	b.press(kb.Tab + kb.Tab)
	b.is("document.activeElement.id", "close")
	b.press(kb.Escape)
	b.is("document.activeElement.id + ' ' + byId('detail').hidden", "grid true")
	b.press(kb.Home + kb.ArrowLeft)
	b.sees("[aria-expanded=false] .cut", "HealthEndpoint")
	b.press(kb.End)
	b.is("byId(byId('grid').getAttribute('aria-activedescendant')).querySelector('.route').textContent", "/api/users/{id}")
	b.press("?")
	b.sees("#keys h2", "Keys")
}

func testNarrowWindow(b *tab) {
	b.do(chromedp.EmulateViewport(360, 640))
	const overflow = "[document.documentElement, document.querySelector('.view.current'), byId('detail')].some((box) => box.scrollWidth > box.clientWidth)"
	for _, key := range []string{"1", "3", "4", "2"} {
		b.press(key)
		b.is(overflow, "false")
	}
	b.click("#more")
	b.choose("#mark", "override")
	b.sees(".row .who", "authenticatedoverride")
	b.click(".row .route")
	b.is("document.activeElement.id + ' ' + byId('detail').offsetWidth + ' ' + "+overflow, "detail 360 false")
	b.click("#close")
	b.is("document.activeElement.id", "grid")
}

func testThemesAndPrint(b *tab) {
	const light = "getComputedStyle(document.body).color.match(/\\d+/)[0] < 128"
	emulate := func(media, scheme string) {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media, Features: features})
		b.must(err)
	}
	emulate("", "dark")
	b.is(light, "false")
	b.click("#theme")
	b.is(light, "true")
	b.click("#theme")

	b.eval("addEventListener('beforeprint', () => { document.title = document.querySelectorAll('#paper code, details[open]').length; })")
	pdf, err := chromedp.Run(b.ctx, chromedp.PrintToPDF())
	if b.must(err); !bytes.HasPrefix(pdf, []byte("%PDF")) {
		b.t.Error("nothing was printed")
	}
	b.is("document.title + ' then ' + document.querySelectorAll('#paper code, details[open]').length", "12 then 1")
	emulate("print", "dark")
	b.is(light+" && [...document.querySelectorAll('.view')].every((view) => view.checkVisibility())", "true")
}

func testWithoutScript(b *tab) {
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.must(err)
	b.do(chromedp.Reload())
	b.sees(".message, .inert-only code, button", "anyone can delete a pet.|a library's route is open.|--format markdown")
}

func testMarkup(b *tab) {
	b.sees(".finding .hit", Clean(markup)+"|"+Clean(markup))
	b.click(".finding a.endpoint")
	b.sees("#detail h2", "PUT /"+Clean(markup))
	b.click("#detail dd a")
	b.eval("drawPaper()")
	b.is("state.as.startsWith('role:</script>') + ' ' + document.querySelectorAll('#planted, img').length", "true 0")
	if troubles := b.takeTroubles(); troubles != "" {
		b.t.Errorf("the page caused:\n%s", troubles)
	}
	// The policy holds even if the script were to slip.
	b.is("try { document.body.innerHTML = '<b>'; } catch (error) { error.name; }", "TypeError")
	b.eval("new Promise((done) => { const image = new Image(); image.onerror = done; image.src = 'beside.png'; }).then(() => {})")
	if troubles := b.takeTroubles(); !strings.Contains(troubles, "img-src") {
		b.t.Errorf("the policy did not stop an image:\n%s", troubles)
	}
}

func testEmpty(b *tab) {
	b.sees(".view h2", "no endpoints were found")
	b.press("j/x" + kb.Enter + kb.ArrowDown + kb.Enter)
	b.sees("#lines", "No endpoint matches.")
}

// The page stays smooth because the size of the document does not follow that of the matrix.
func testLarge(b *tab) {
	const drawn = "document.querySelectorAll('#lines .line').length < 50 && byId('head').children.length <= maxColumns + 3"
	b.press("2" + kb.End + kb.Enter)
	b.sees("#detail h2", "POST /api/thing1249/{id}/part7")
	b.is(drawn, "true")
	b.press(kb.Escape)
	b.eval("byId('grid').scrollTop = 625 * 9 * grid.lineHeight")
	b.is("document.elementFromPoint(100, byId('head').getBoundingClientRect().bottom + 5).closest('.line')?.querySelector('.cut').textContent", "Thing0625")
	b.is(drawn, "true")
	b.choose("#as", "permission:thing0777.use")
	b.choose("#reach", "own")
	b.sees("#status, #head .cell", "8 of 10,000 endpoints|anonymous|authenticated|thing0777.use|ADMIN|TEAM9")
}

func (b *tab) watch(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		b.troubles = append(b.troubles, e.ExceptionDetails.Text+" "+e.ExceptionDetails.Exception.Description)
	case *cdplog.EventEntryAdded:
		b.troubles = append(b.troubles, e.Entry.Text)
	case *network.EventRequestWillBeSent:
		if e.Request.URL != b.address && !strings.HasPrefix(e.Request.URL, "data:") {
			b.troubles = append(b.troubles, "a request for "+e.Request.URL)
		}
	}
}

func (b *tab) takeTroubles() string {
	b.eval("0") // Earlier events arrive before its answer.
	b.mutex.Lock()
	defer b.mutex.Unlock()
	troubles := strings.Join(b.troubles, "\n")
	b.troubles = nil
	return troubles
}

func (b *tab) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.must(chromedp.Do(b.ctx, steps...))
}

func (b *tab) eval(script string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](script, chromedp.EvalAwaitPromise))
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// click uses the mouse, so that what is hidden or covered cannot be clicked.
func (b *tab) click(selector string) {
	b.t.Helper()
	b.eval(fmt.Sprintf("document.querySelector(%q).scrollIntoView({block: 'nearest'}); new Promise((done) => requestAnimationFrame(() => setTimeout(done)))", selector))
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(
		"{ const box = document.querySelector(%q).getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2]; }", selector)))
	b.must(err)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (b *tab) choose(selector, value string) {
	b.t.Helper()
	b.eval(fmt.Sprintf("{ const menu = document.querySelector(%q); menu.value = %q; if (menu.checkVisibility()) menu.dispatchEvent(new Event('input')); }", selector, value))
}

// is waits for an expression to have a value.
func (b *tab) is(expression, want string) {
	b.t.Helper()
	var got any
	for range 200 {
		var err error
		if got, err = chromedp.Run(b.ctx, chromedp.Evaluate[any](expression)); err == nil && fmt.Sprint(got) == want {
			return
		} else if err != nil {
			got = err
		}
		time.Sleep(50 * time.Millisecond)
	}
	state, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.hash"))
	b.t.Fatalf("at %s: %s\n got %v\nwant %s", state, expression, got, want)
}

// sees waits for the texts of the visible elements that a selector finds, with bars between them.
func (b *tab) sees(selector, want string) {
	b.t.Helper()
	b.is(fmt.Sprintf("[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent).join('|')", selector), want)
}
