"use strict";
// Draws the findings and the results from the page's data. Text only ever enters
// the page as text nodes. The filters live in the address, so that a view can be linked to.

const data = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("filters");
const fields = [...form.querySelectorAll("input, select")];
const several = data.tags.length > 1;
const number = new Intl.NumberFormat("en").format;

// el("td.n", ...children) makes an element with classes. Empty children are left out.
function el(selector, ...children) {
  const [name, ...classes] = selector.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

function badge(name, status) {
  return el(name + ".status." + status.replace(" ", "-"), status);
}

// marked writes digits in groups, and marks each one that differs from other's.
function marked(digits, other, group) {
  const groups = [];
  for (let start = 0; start < digits.length; start += group) {
    const part = [...digits.slice(start, start + group)];
    groups.push(el("span.byte", ...part.map((digit, i) => digit === other[start + i] ? digit : el("mark", digit))));
  }
  return groups;
}

function binary(bits) {
  if (!/^0x[0-9a-f]{1,16}$/i.test(bits)) return "";
  return BigInt(bits).toString(2).padStart(4 * (bits.length - 2), "0");
}

function drawExample(example) {
  const line = (name, value, other) => el("tr." + name,
    el("th", name),
    el("td", ...marked(value.bits, other.bits, Infinity)),
    el("td.bits", ...marked(binary(value.bits), binary(other.bits), 8)),
    el("td", value.value));
  return el("div.example",
    el("p", example.place),
    el("table", line("got", example.got, example.want), line("want", example.want, example.got)),
    example.note && el("p.muted", example.note));
}

function drawReplay(command) {
  const text = el("pre", command);
  const button = el("button", "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(text);
    await navigator.clipboard?.writeText(command);
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
  };
  return el("div.replay", text, button);
}

function drawFinding(finding, open) {
  const card = el("details.card.finding", el("summary",
    several && el("span.tag", data.tags[finding.run]),
    badge("span", finding.status),
    finding.known && badge("span", "known"),
    el("code", finding.title),
    el("span.muted", finding.members),
    el("span", finding.headline)));
  const fill = () => card.childElementCount > 1 || card.append(el("div.body",
    finding.diagnosis && el("ul", ...finding.diagnosis.map(line => el("li", line))),
    finding.examples && el("div.examples", ...finding.examples.map(drawExample)),
    finding.log && el("pre", finding.log),
    finding.replay && drawReplay(finding.replay),
    finding.members && el("p.muted", "Shown for ", el("code", finding.shown))));
  card.ontoggle = fill;
  card.open = open;
  if (open) fill();
  return card;
}

// findingsOf lists an outcome's finding and its advisories.
function findingsOf(outcome) {
  return [outcome.f, ...outcome.a ?? []].filter(Boolean).map(n => data.findings[n - 1]);
}

// drawStatus makes the badges of an outcome. That of a failure or of advisories opens them under the row.
function drawStatus(outcome) {
  const badges = [badge(outcome.f ? "button" : "span", outcome.s), outcome.a && badge("button", "advisory")];
  const detail = el("tr", el("td"));
  const holder = el("span.badges", ...badges);
  holder.onclick = event => {
    if (!event.target.matches("button")) return;
    if (detail.isConnected) return detail.remove();
    const row = holder.closest("tr");
    detail.firstChild.colSpan = row.cells.length;
    detail.firstChild.replaceChildren(...findingsOf(outcome).map(finding => drawFinding(finding, true)));
    row.after(detail);
  };
  return holder;
}

function drawKernel(kernel) {
  const id = el("td", el("code", kernel.id));
  const note = outcome => data.notes[outcome.n ?? 0];
  if (several) {
    return el("tr", id, ...kernel.o.map(o => o ? el("td", drawStatus(o), el("span.muted", note(o))) : el("td.muted", "not planned")));
  }
  const [o] = kernel.o;
  return el("tr", id, el("td", drawStatus(o)),
    el("td.n", o.e && el("span.muted", "all "), o.i && number(o.i)),
    el("td.n", o.u && String(Number(o.u.toPrecision(3)))),
    el("td.n", o.t && o.t.toFixed(3)),
    el("td.muted", note(o)));
}

// list returns a function that shows items in a section, a page at a time.
function list(id, page, total, draw) {
  const section = document.getElementById(id);
  const [count, holder, more] = [".count", ".items", ".more"].map(selector => section.querySelector(selector));
  return items => {
    let shown = 0;
    more.onclick = () => {
      const next = items.slice(shown, shown + Math.max(page, shown));
      holder.append(...next.map((item, i) => draw(item, shown + i)));
      shown += next.length;
      more.hidden = shown === items.length;
      more.textContent = `Show more (${number(items.length - shown)} left)`;
    };
    count.textContent = !total ? "none" : items.length === total ? number(total) : `${number(items.length)} of ${number(total)}`;
    holder.replaceChildren();
    more.onclick();
  };
}

// functions returns a function that shows those of a section's ready-made items whose names it is given.
function functions(id, page) {
  const items = [...document.querySelector(`#${id} .items`).children];
  const showItems = list(id, page, items.length, item => item);
  return names => showItems(items.filter(item => names.has(item.dataset.name)));
}

const isAdvisory = finding => finding.status === "advisory";
const advisories = data.findings.filter(isAdvisory).length;
const showFindings = list("findings", 20, data.findings.length - advisories, (finding, i) => drawFinding(finding, i === 0));
const showAdvisories = list("advisories", 10, advisories, finding => drawFinding(finding, false));
const showErrors = functions("errors", 20);
const showPlots = functions("plots", 12);
const showKernels = list("results", 100, data.kernels.length, drawKernel);

function searchText(kernel) {
  const texts = o => [data.notes[o.n], ...findingsOf(o).map(f => isAdvisory(f) ? f.headline : f.diagnosis)];
  return kernel.text ??= [kernel.id, ...kernel.o.filter(Boolean).flatMap(texts)].join(" ").toLowerCase();
}

function show() {
  const want = Object.fromEntries(new FormData(form));
  const words = want.q.toLowerCase().split(/\s+/).filter(Boolean);
  const hasStatus = o => o && (!want.status || o.s === want.status || want.status === "bad" && o.f || want.status === "advisory" && o.a);
  const kernels = data.kernels.filter(kernel =>
    kernel.o.some(hasStatus) &&
    (!want.suite || kernel.id.startsWith(want.suite + "/")) &&
    (!want.extension || kernel.x.includes(want.extension)) &&
    (!want.pair || kernel.p === want.pair) &&
    (!want.differ || kernel.o.some(o => o?.s !== kernel.o[0]?.s)) &&
    words.every(word => searchText(kernel).includes(word)));
  const found = new Set(kernels.flatMap(kernel => kernel.o.filter(hasStatus).flatMap(findingsOf)));
  const findings = data.findings.filter(f => found.has(f) && !isAdvisory(f));
  showFindings([...findings.filter(f => !f.known), ...findings.filter(f => f.known)]);
  showAdvisories(data.findings.filter(f => found.has(f) && isAdvisory(f)));
  const names = new Set(kernels.filter(kernel => kernel.w).flatMap(kernel => [kernel.w, kernel.id.split("/")[0] + "/" + kernel.w]));
  showErrors(names);
  showPlots(names);
  showKernels(kernels);
}

function filtersChanged() {
  const set = fields.filter(field => field.value).map(field => [field.name, field.value]);
  history.replaceState(null, "", "#" + new URLSearchParams(set));
  show();
}

// readAddress sets the filters from the address, unless that names a section.
function readAddress() {
  if (document.getElementById(location.hash.slice(1))) return false;
  const set = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) field.value = set.get(field.name) ?? "";
  return true;
}

function addOptions(name, values) {
  for (const value of [...new Set(values)].filter(Boolean).sort()) form.elements[name].append(el("option", value));
}

addOptions("status", data.kernels.flatMap(kernel => kernel.o.flatMap(o => [o?.s, o?.a && "advisory"])));
addOptions("pair", data.kernels.map(kernel => kernel.p));
form.elements.pair.hidden = form.elements.pair.length === 1;
form.oninput = filtersChanged;
form.onsubmit = event => event.preventDefault();
document.getElementById("clear").onclick = () => {
  form.reset();
  filtersChanged();
};
onhashchange = () => {
  if (!readAddress()) return;
  show();
  document.getElementById("findings").scrollIntoView();
};
readAddress();
show();
