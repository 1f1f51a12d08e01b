// Archived text reaches the page only through `textContent` and `append`.
const data = JSON.parse(document.getElementById("data").textContent);
const KEEP = "keep";
const KEEP_WORDS = data.isSample ? "I can’t tell" : "Leave as it is";
const STORE = `warcset-review-${data.id}`;
const CARDS_AT_ONCE = 40;

const $ = (query, root = document) => root.querySelector(query);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const total = (items) => items.reduce((sum, item) => sum + (item.count ?? 1), 0);
const say = (text) => ($("#said").textContent = text);
const named = (choice) => (choice === KEEP ? KEEP_WORDS : choice);
const hex = (character) => character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
/** Spells out the characters that would hide or reorder text. */
const plain = (text) => text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, (it) => `⟨${hex(it)}⟩`);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Rules, matched as `merge --overrides` matches them.

/** Each choice is a list of rules. */
let choices = [];
let rules, prefixLengths;

function canonical(url) {
  try {
    const { protocol, host, pathname, search } = new URL(url.includes("://") ? url : `http://${url}`);
    return /^https?:$/.test(protocol) ? host + pathname + search : url;
  } catch {
    return url.replace(/^https?:\/\//, "");
  }
}

const keyOf = (capture) => (capture.key ??= canonical(capture.url));
const isUnder = (capture, prefixes) => prefixes.some((it) => keyOf(capture).startsWith(it));

/** Such a rule covers every port, so no choice replaces it. */
const isForHost = (rule) => /^(\w+:\/\/)?[^/]*\*$/.test(rule.url);

function indexRules() {
  rules = new Map();
  const lengths = new Set();
  for (const rule of [data.rules, ...choices].flat()) {
    const isPrefix = rule.url.endsWith("*");
    const key = canonical(isPrefix ? rule.url.slice(0, -1) : rule.url);
    const name = `${isPrefix} ${key}`;
    const others = (rules.get(name) ?? []).filter(
      // A rule replaces one with its dates, as two that disagreed would be refused.
      (it) => rule.isEarlier || isForHost(it) || it.first !== rule.first || it.last !== rule.last,
    );
    rules.set(name, [rule, ...others]);
    if (isPrefix) lengths.add(key.length);
  }
  prefixLengths = [...lengths].toSorted((a, b) => b - a);
}

function ruleFor(capture) {
  const [key, time] = [keyOf(capture), Date.parse(capture.time) / 1000];
  const span = (rule) => (rule.last ?? 1e12) - (rule.first ?? -1e12);
  const holds = ({ first, last }) => (first ?? last) === undefined || (time >= (first ?? time) && time <= (last ?? time));
  const under = (name) => rules.get(name)?.filter(holds).toSorted((a, b) => span(a) - span(b))[0];
  let rule = capture.count ? undefined : under(`false ${key}`);
  for (const length of prefixLengths) rule ??= under(`true ${key.slice(0, length)}`);
  return rule;
}

/** What the rules make of a capture, or of a folder's unlisted ones. */
function answerFor(group, member) {
  if (ruleFor(member)?.charset.toLowerCase() === KEEP) return KEEP;
  const rule = ruleFor(member.original ?? member);
  if (!rule || rule.isEarlier) return group.settled;
  const isSpared = group.isEvident && rule.url.endsWith("*") && rule.charset !== group.charset;
  return isSpared ? group.settled : rule.charset;
}

/** A rule for one capture has its second, as the URL may have had other encodings before and since. */
function exactRule({ url, time, digest }, charset) {
  const second = time && Date.parse(time) / 1000;
  return { url: url.endsWith("*") ? `${url}#` : url, charset, from: time, to: time, first: second, last: second, digest };
}

function scopesOf(group, example) {
  const listed = group.members.filter((it) => !it.count);
  const isWhole = listed.length === group.count;
  const page = listed.filter((it) => it.url === example?.url && it.time === example.time);
  const scopes = [{ name: `${isWhole ? "all" : "the first"} ${count(listed.length, "capture")}`, members: listed }];
  if (group.count === 1) scopes.pop();
  if (example || group.count === 1) scopes.push({ name: "this page", members: example ? page : listed });
  if (data.isSample || !group.host) return scopes;
  const wide = (name, prefixes) => ({ name, prefixes, members: group.members.filter((it) => isUnder(it, prefixes)) });
  const folder = keyOf(example ?? listed[0]).replace(/[^/?]*(\?.*)?$/, "");
  const roots = [...new Set(group.members.map((it) => keyOf(it).replace(/\/.*/, "/")))];
  if (folder && !roots.includes(folder)) scopes.push(wide(`the folder ${plain(folder.replace(/[^/]*/, ""))}`, [folder]));
  const site = wide(`the whole site ${plain(group.host)}`, roots);
  return isWhole ? [...scopes, site] : [site, ...scopes];
}

/** The captures outside a question whose text or fix a folder's or site's rule would change. */
function bystanders(group, { prefixes }, choice) {
  if (!prefixes) return 0;
  const isChanged = (it) => (choice === KEEP ? it.wantsFix : !it.isEvident && it.charset !== choice);
  const fellows = data.groups.filter((it) => it !== group && it.host === group.host && isChanged(it));
  const others = [...(data.others[group.host] ?? []).filter(isChanged), ...fellows.flatMap((it) => it.members)];
  return total(others.filter((it) => (!it.url || isUnder(it, prefixes)) && ruleFor(it)?.url.endsWith("*") !== false));
}

function choose(group, scope, choice) {
  const harmed = bystanders(group, scope, choice);
  const effect = choice === KEEP ? "keeps the fix from" : `imposes ${choice} on`;
  const warning = `A rule for ${scope.name} also ${effect} up to ${count(harmed, "other capture")}, which this question is not about. Go on?`;
  if (harmed && !confirm(warning)) return;
  const added = (scope.prefixes ?? []).map((it) => ({ url: `${it.includes("://") ? "" : "http://"}${it}*`, charset: choice }));
  choices.push(added);
  indexRules();
  for (const member of scope.members.filter((it) => !it.count)) {
    if (scope.prefixes && answerFor(group, member) === choice) continue;
    // A revisit has its original's encoding, but its own fix.
    const isOwn = !member.original || choice === KEEP || ruleFor(member)?.charset === KEEP;
    if (isOwn) added.push(exactRule(member, choice));
    if (member.original && choice !== KEEP) added.push(exactRule(member.original, choice));
  }
  say(`Chose “${named(choice)}” for ${scope.name}.`);
  save();
}

function undo() {
  const undone = choices.pop();
  if (!undone) return;
  const states = data.groups.map((group) => group.state);
  say("Undid the last choice.");
  save();
  const changed = data.groups.find((group, at) => group.state !== states[at]);
  if ($("#open-only").checked) list();
  goTo(changed);
}

function save() {
  try {
    localStorage.setItem(STORE, JSON.stringify(choices));
  } catch {
    say("This browser does not keep your choices. Download them before you leave.");
  }
  refresh();
}

function load() {
  try {
    choices = JSON.parse(localStorage.getItem(STORE)) ?? [];
  } catch {
    choices = [];
  }
  refresh();
}

const fileName = data.isSample ? "labels.csv" : "overrides.csv";
const ruleList = () => [...rules.values()].flatMap((it) => it.toReversed()).filter((it) => !data.isSample || it.charset !== KEEP);

function download() {
  // A spreadsheet runs a cell that starts like a formula. To a merge, `http://` changes nothing.
  const cell = (text, at) => `"${(text ?? "").replace(/^(?=[\s=+@-])/, at ? "'" : "http://").replaceAll('"', '""')}"`;
  const [header, cells] = data.isSample
    ? ["url,encoding,fetch_time,content_digest", (it) => [it.url.replace(/\*#$/, "*"), it.charset, it.from, it.digest]]
    : ["url,charset,from,to,note", (it) => [it.url, it.charset, it.from, it.to, it.note]];
  const rows = ruleList().map((rule) => cells(rule).map(cell).join(","));
  const file = new Blob([`\uFEFF${[header, ...rows].join("\r\n")}\r\n`], { type: "text/csv" });
  make("a", { href: URL.createObjectURL(file), download: fileName }).click();
  const [noun, flag] = data.isSample ? ["label", "eval --labels"] : ["rule", "merge --overrides"];
  say(`Downloaded ${count(rows.length, noun)}, for warcset ${flag} ${fileName}`);
}

// The page.

let matching = [];
let shown = 0;

function refresh() {
  indexRules();
  for (const group of data.groups) {
    const answers = group.members.map((member) => answerFor(group, member));
    group.left = total(group.members.filter((_, at) => !answers[at]));
    const given = [...new Set(answers.filter(Boolean))].map(named).join(", ");
    const captures = count(group.count, "capture");
    group.state = group.left ? captures : `Settled: ${given} · ${captures}`;
    if (group.left && given) group.state = `${group.left.toLocaleString("en")} of ${captures} left`;
    group.card?.refresh();
  }
  const open = data.groups.filter((group) => group.left);
  const captures = count(open.reduce((sum, group) => sum + group.left, 0), "capture");
  const all = count(data.groups.length, "question");
  $("#left").textContent = open.length ? `${open.length.toLocaleString("en")} of ${all} left, on ${captures}` : `Nothing left of ${all}`;
  Object.assign($("progress"), { max: data.groups.length || 1, value: data.groups.length - open.length });
  $("#undo").disabled = !choices.length;
}

/** The start of an example in an encoding that is no rival, if this browser can decode it. */
function preview(example, name) {
  const bytes = Uint8Array.from(atob(example?.bytes ?? ""), (it) => it.codePointAt(0));
  const { table, isStandard } = data.encodings.find((it) => it.name === name) ?? {};
  let text = "";
  if (table) text = Array.from(bytes, (byte) => table[byte - 128] ?? String.fromCodePoint(byte)).join("");
  else if (isStandard) text = new TextDecoder(name).decode(bytes, { stream: true });
  return { choice: name, name, note: "your suggestion", dir: "auto", lines: text.split("\n").filter(Boolean).map((it) => [it]) };
}

function readingOf({ choice, name, note, lang = "", dir, lines }, at) {
  const element = $("#reading").content.firstElementChild.cloneNode(true);
  element.ariaLabel = name;
  $("button", element).dataset.choice = choice;
  $("kbd", element).textContent = at + 1;
  $("b", element).textContent = name;
  $("small", element).textContent = note;
  // A line's parts are alike and different by turns.
  const line = (parts) => make("p", { lang, dir }, ...parts.map((it, odd) => (odd % 2 ? make("mark", {}, plain(it)) : plain(it))));
  $(".lines", element).append(...(lines.length ? lines.map(line) : [make("p", { className: "none" }, "No preview.")]));
  return element;
}

function cardOf(group) {
  const element = $("#group").content.firstElementChild.cloneNode(true);
  const [scope, other, next] = [".scope", ".other", ".next"].map((it) => $(it, element));
  let [at, scopes] = [0, []];
  $("h3", element).textContent = plain(group.title);
  $(".advice", element).textContent = group.advice;
  $("[data-keep]", element).textContent = KEEP_WORDS;
  $(".covers", element).hidden = data.isSample;
  next.hidden = group.examples.length < 2;
  element.ariaLabel = plain(`${group.site}: ${group.title}`);

  const answer = () => {
    const example = group.examples[at];
    return answerFor(group, group.members.find((it) => it.url === example?.url && it.time === example.time) ?? group.members[0]);
  };
  function drawReadings() {
    const readings = [...(group.examples[at]?.readings ?? [])];
    for (const name of [answer(), other.value]) {
      if (name && name !== KEEP && !readings.some((it) => it.choice === name)) readings.push(preview(group.examples[at], name));
    }
    $(".readings", element).replaceChildren(...readings.map(readingOf));
    mark();
  }
  function mark() {
    const chosen = answer();
    for (const button of element.querySelectorAll("[data-choice]")) button.ariaPressed = button.dataset.choice === chosen;
    element.classList.toggle("settled", !group.left);
    $(".state", element).textContent = group.state;
  }
  function draw() {
    const example = group.examples[at];
    const { url, time = "", evidence = [], notice = example ? "" : "Its archive could not be read." } = example ?? group.members[0];
    $(".url", element).textContent = plain(url);
    if (data.replayPrefix) Object.assign($(".replay", element), { hidden: false, href: `${data.replayPrefix}${time.replace(/\D/g, "") || "*"}/${url}` });
    Object.assign($(".notice", element), { hidden: !notice, textContent: notice });
    next.textContent = `Example ${at + 1} of ${group.examples.length} ›`;
    const urls = group.members.slice(0, 20).map((it) => plain(it.url) + (it.count ? "…" : ""));
    const facts = [["Date", time || "unknown"], ...evidence.map(([name, value]) => [name, plain(value)])];
    if (group.count > 1) facts.push([group.members.length > 20 ? "First captures" : "All captures", urls.join("\n")]);
    $("tbody", element).replaceChildren(...facts.map(([name, value]) => make("tr", {}, make("th", { scope: "row" }, name), make("td", {}, value))));
    const before = scope.value;
    scopes = scopesOf(group, example);
    scope.replaceChildren(...scopes.map(({ name }) => make("option", {}, name)));
    // Where the last example's folder is gone, the narrowest scope is the safe one.
    if (before) scope.value = scopes.some((it) => it.name === before) ? before : "this page";
    drawReadings();
  }

  other.addEventListener("focus", () => other.append(...data.encodings.map(({ name }) => make("option", {}, name))), { once: true });
  other.addEventListener("pointerdown", () => other.focus());
  other.addEventListener("change", drawReadings);
  next.addEventListener("click", () => {
    at = (at + 1) % group.examples.length;
    draw();
  });
  element.addEventListener("click", ({ target }) => {
    const choice = target.closest("[data-choice]")?.dataset.choice;
    if (choice) choose(group, scopes[scope.selectedIndex], choice);
  });
  draw();
  return { element, refresh: mark };
}

function list() {
  const words = $("#search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const textOf = ({ site, title, members, examples }) =>
    [site, title, ...members.map((it) => it.url), ...examples.flatMap((it) => it.readings.flatMap((one) => [one.name, ...one.lines.map((parts) => parts.join(""))]))]
      .join("\n")
      .toLowerCase();
  const fits = (group) => words.every((word) => (group.text ??= textOf(group)).includes(word));
  matching = data.groups.filter((group) => (group.left || !$("#open-only").checked) && fits(group));
  shown = 0;
  const none = data.groups.length ? "No question matches." : "Nothing in this collection needs a person.";
  $("main").replaceChildren(matching.length ? "" : make("p", { className: "none" }, none));
  showMore();
}

function showMore() {
  for (const group of matching.slice(shown, shown + CARDS_AT_ONCE)) {
    if (group.site !== matching[shown - 1]?.site) $("main").append(make("h2", {}, plain(group.site)));
    $("main").append((group.card ??= cardOf(group)).element);
    shown += 1;
  }
  Object.assign($("#more"), { hidden: shown === matching.length, textContent: `Show more (${count(matching.length - shown, "question")})` });
}

function goTo(group) {
  if (!matching.includes(group)) return;
  while (!group.card?.element.isConnected) showMore();
  group.card.element.focus({ preventScroll: true });
  group.card.element.scrollIntoView({ block: "nearest" });
}

function onKey(event) {
  const { key, target } = event;
  const at = matching.findIndex((group) => group.card?.element.contains(target));
  const card = matching[at]?.card.element;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("#search, .other")) {
    if (key === "Enter" || (key === "Escape" && card)) {
      event.preventDefault();
      goTo(matching[Math.max(at, 0)]);
    }
    return;
  }
  const pick = (button) => {
    const before = choices.length;
    button?.click();
    const onward = [...matching.slice(at), ...matching.slice(0, at)];
    if (choices.length > before && !matching[at].left) goTo(onward.find((group) => group.left));
  };
  const everywhere = {
    j: () => goTo(matching[at + 1]),
    k: () => goTo(matching[Math.max(at - 1, 0)]),
    u: undo,
    d: download,
    "/": () => $("#search").select(),
  };
  const inCard = {
    0: () => pick($(".keep", card)),
    o: () => $(".other", card).focus(),
    n: () => $(".next", card).click(),
    e: () => $("summary", card).click(),
    s: () => {
      const scope = $(".scope", card);
      scope.selectedIndex = (scope.selectedIndex + 1) % scope.length;
      say(`Choosing for ${scope.value}.`);
    },
  };
  if (/^[1-9]$/.test(key)) inCard[key] = () => pick(card.querySelectorAll(".reading button")[key - 1]);
  const action = everywhere[key] ?? (card && inCard[key]);
  if (!action) return;
  event.preventDefault();
  // A key may replace the button that has the focus.
  if (card && key === "n") card.focus({ preventScroll: true });
  action();
}

function onFilter() {
  list();
  say(`${count(matching.length, "question")} shown.`);
}

document.title = $("h1").textContent = plain(data.title);
$("#lead").textContent = data.lead;
$("#keys [data-keep]").textContent = KEEP_WORDS;
Object.assign($("#left-out"), { hidden: !data.leftOut, textContent: plain(data.leftOut ?? "") });
$("#undo").addEventListener("click", undo);
$("#download").addEventListener("click", download);
$("#more").addEventListener("click", () => goTo(matching[shown]));
$("#search").addEventListener("input", onFilter);
$("#open-only").addEventListener("change", onFilter);
document.addEventListener("keydown", onKey);
// Another tab may have the same collection.
addEventListener("storage", load);
load();
list();
