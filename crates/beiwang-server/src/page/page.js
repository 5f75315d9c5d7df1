// Users' text only ever becomes a text node. The page's policy forbids making markup from a string.
import { WORDS } from "./words.js";

const ROWS_AT_ONCE = 50;
const MOST_USERS = 200;
const NOTICE_MS = 4000;
const TYPING_MS = 200;

const $ = (id) => document.getElementById(id);
const state = {
  isChinese: (localStorage.getItem("language") ?? navigator.language).startsWith("zh"),
  token: sessionStorage.getItem("token"),
  view: "users",
  user: null,
  // An answer that comes after a later one was asked for is dropped.
  asked: { users: 0, memories: 0 },
};

const say = (key, value = "") => WORDS[key][state.isChinese ? 0 : 1].replace("{}", () => value);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter((child) => child));
  return made;
}

function button(label, className, action) {
  return Object.assign(element("button", className, label), { type: "button", onclick: handler(action) });
}

let noticeTimer;
function notify(text, isError = false) {
  clearTimeout(noticeTimer);
  Object.assign($("notice"), { textContent: text, hidden: !text, className: isError ? "error" : "" });
  if (!isError) noticeTimer = setTimeout(() => ($("notice").hidden = true), NOTICE_MS);
}

class SignedOut extends Error {}

async function call(name, request) {
  const headers = { "Content-Type": "application/json", ...(state.token && { "X-Beiwang-Token": state.token }) };
  const response = await fetch(`memory/${name}`, { method: "POST", headers, body: JSON.stringify(request) }).catch(
    () => {
      throw new Error(say("unreachable"));
    },
  );
  if (response.status === 401) throw new SignedOut();
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({ message: response.status }));
  throw new Error(say("failed") + refusal.message);
}

/** Makes an event's handler, which shows what goes wrong. */
function handler(action) {
  return async (event) => {
    event?.preventDefault();
    try {
      await action(event);
    } catch (error) {
      if (!(error instanceof SignedOut)) return notify(error.message, true);
      notify(state.token ? say("wrongToken") : "", true);
      state.token = null;
      sessionStorage.removeItem("token");
      show("sign-in");
      $("token").focus();
    }
  };
}

function isConfirmed(question, subject) {
  $("confirm-question").textContent = question;
  $("confirm-subject").textContent = subject;
  $("confirm").returnValue = "";
  $("confirm").showModal();
  return new Promise((resolve) => ($("confirm").onclose = () => resolve($("confirm").returnValue === "yes")));
}

function when(time) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  return time ? new Date(time).toLocaleString(state.isChinese ? "zh-CN" : "en-GB", style) : say("undated");
}

function describe(item, ...more) {
  const parts = [
    ...more,
    item.role !== "pin" && when(item.said_at),
    item.until && say("until", when(item.until)),
    `from_${item.role}` in WORDS && say(`from_${item.role}`),
    item.count > 1 && say("times", item.count),
  ];
  return element(
    "div",
    "words",
    element("p", "", element("span", "text", item.text), item.sensitive && element("span", "tag", say("sensitive"))),
    item.source && element("p", "source", say("source"), element("q", "", item.source)),
    element("p", "quiet", parts.filter((part) => part).join(" · ")),
  );
}

function list(items, row) {
  const [rows, more] = [element("ul", "rows"), button(say("more"), "more", () => addRows())];
  function addRows() {
    rows.append(...items.slice(rows.children.length, rows.children.length + ROWS_AT_ONCE).map(row));
    more.hidden = rows.children.length === items.length;
  }
  addRows();
  return element("div", "", rows, more);
}

const CALLS = { instruction: "instructions", fact: "facts", note: "notes" };

async function allOf(user, kind) {
  const items = (await call(CALLS[kind], { user })).map((item) => ({ ...item, kind }));
  return kind === "instruction" ? items : items.reverse();
}

/** The new words go in first, so a failure loses nothing. What they did not replace is then deleted. */
async function correct(user, old, text) {
  const made = await call(old.kind === "instruction" ? "instruct" : "remember", { user, text });
  const isOld = (item) => item.id === old.id && item.text === old.text;
  const isSaidAgain = made.some(isOld) || text === (old.source ?? old.text);
  if (!isSaidAgain && (await allOf(user, old.kind)).some(isOld)) await call("forget", { user, id: old.id });
}

function correction(user, item) {
  const input = Object.assign(element("input", ""), {
    value: item.kind === "fact" ? (item.source ?? "") : item.text,
    placeholder: say("correctHint"),
    ariaLabel: say("correctHint"),
    required: true,
  });
  const cancel = button(say("cancel"), "", () => form.remove());
  const form = element("form", "row", input, element("button", "primary", say("save")), cancel);
  form.onsubmit = handler(async () => {
    await correct(user, item, input.value.trim());
    await changed(say("corrected"));
  });
  return form;
}

async function history(user, fact) {
  const earlier = (await call("history", { user, id: fact.id })).filter((it) => it.until && it.text !== fact.text);
  const line = (it) => describe({ ...it, text: say("replaced") + it.text, sensitive: null });
  return element("div", "history", ...earlier.reverse().map(line), !earlier.length && say("noHistory"));
}

function memoryRow(user, item) {
  const detail = element("div", "detail");
  const edit = () => {
    detail.replaceChildren(correction(user, item));
    detail.querySelector("input").focus();
  };
  const remove = async () => {
    if (!(await isConfirmed(say("deleteQuestion"), item.text))) return;
    await changed(say((await call("forget", { user, id: item.id })) ? "deleted" : "gone"));
  };
  const actions = element(
    "div",
    "actions",
    item.kind === "fact" &&
      button(say("history"), "plain", async () => detail.replaceChildren(await history(user, item))),
    // A value from the past shares its id with the one that replaced it.
    !item.isPast && button(say("correct"), "plain", edit),
    !item.isPast && button(say("delete"), "plain danger", remove),
  );
  return element("li", "", describe(item), item.role !== "pin" && actions, detail);
}

/** What the engine finds for the question, and then whatever else holds its very words. */
async function search(user, question, all) {
  const same = (one, other) => one.id === other.id && one.text === other.text;
  const found = (await call("search", { user, question, limit: ROWS_AT_ONCE })).map(({ fact, note }) => {
    const item = { ...(fact ?? note), kind: fact ? "fact" : "note" };
    return { ...item, isPast: all.some((live) => live.id === item.id && !same(live, item)) };
  });
  const holds = (item) => item.text.toLowerCase().includes(question.toLowerCase());
  return [...found, ...all.filter((item) => holds(item) && !found.some((other) => same(item, other)))];
}

async function showMemories() {
  const [{ user }, question, turn] = [state, $("question").value.trim(), ++state.asked.memories];
  $("nobody").hidden = user !== null;
  $("person").hidden = user === null;
  if (user === null) return;
  $("name").textContent = user;
  let groups = await Promise.all(Object.keys(CALLS).map(async (kind) => [kind, await allOf(user, kind)]));
  if (question)
    groups = [
      [
        "found",
        await search(
          user,
          question,
          groups.flatMap(([, items]) => items),
        ),
      ],
    ];
  if (turn !== state.asked.memories) return;
  const section = ([title, items]) => {
    const heading = element("h3", "", say(title), " ", element("span", "count", String(items.length)));
    return element(
      "section",
      title,
      heading,
      list(items, (item) => memoryRow(user, item)),
    );
  };
  const sections = groups.filter(([, items]) => items.length).map(section);
  $("memories").replaceChildren(...sections);
  if (!sections.length) $("memories").append(element("p", "empty", say(question ? "nothingFound" : "nothing")));
}

async function showUsers() {
  const turn = ++state.asked.users;
  const users = await call("users", { user: $("user").value.trim() || null });
  if (turn !== state.asked.users) return;
  const row = (user) => {
    const choice = button(user, "plain", () => open(user));
    return element("li", "", Object.assign(choice, { ariaCurrent: String(user === state.user) }));
  };
  $("users").replaceChildren(...users.map(row));
  if (!users.length || users.length >= MOST_USERS) {
    $("users").append(element("li", "quiet", say(users.length ? "moreUsers" : "noUsers")));
  }
}

async function showQueue() {
  const waiting = await call("pending", {});
  const row = (fact) => {
    const { id, user, session, namespace } = fact;
    const decide = (verdict, done) => async () => {
      const wasThere = await call(verdict, { id, user, namespace, session: session || null });
      await changed(say(wasThere ? done : "gone"));
    };
    const approve = button(say("approve"), "primary", decide("approve", "approved"));
    const actions = element("div", "actions", approve, button(say("reject"), "", decide("reject", "rejected")));
    const whose = user === null ? say("ofSession", session) : say("ofUser", user);
    return element("li", "", describe(fact, whose), actions);
  };
  $("waiting").textContent = waiting.length || "";
  $("queue").replaceChildren(waiting.length ? list(waiting, row) : element("p", "empty", say("emptyQueue")));
}

function show(view) {
  $("views").hidden = view === "sign-in";
  $("sign-in").hidden = view !== "sign-in";
  for (const name of ["users", "queue"]) {
    $(`${name}-view`).hidden = view !== name;
    $(`show-${name}`).ariaCurrent = String(view === name);
  }
}

async function refresh() {
  await Promise.all([showUsers(), showMemories(), showQueue()]);
  show(state.view);
}

async function changed(notice) {
  $("outcome").replaceChildren();
  await refresh();
  notify(notice);
}

async function open(user) {
  state.user = user;
  $("question").value = $("user").value = "";
  $("memories").replaceChildren();
  await changed("");
}

function translate() {
  document.documentElement.lang = state.isChinese ? "zh-CN" : "en";
  $("language").textContent = say("otherLanguage");
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = say(node.dataset.text);
  for (const node of document.querySelectorAll("[data-hint]"))
    node.placeholder = node.ariaLabel = say(node.dataset.hint);
}

$("language").onclick = handler(async () => {
  state.isChinese = !state.isChinese;
  localStorage.setItem("language", state.isChinese ? "zh" : "en");
  translate();
  await changed("");
});

$("sign-in").onsubmit = handler(async () => {
  state.token = $("token").value.trim();
  $("token").value = "";
  // No token has a character that a header cannot carry.
  if (!/^[!-~]+$/.test(state.token)) throw new SignedOut();
  await changed("");
  sessionStorage.setItem("token", state.token);
});

for (const view of ["users", "queue"]) {
  $(`show-${view}`).onclick = handler(async () => {
    state.view = view;
    await refresh();
  });
}

let typingTimer;
$("user").oninput = () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(handler(showUsers), TYPING_MS);
};
$("pick").onsubmit = handler(() => open($("user").value.trim()));
$("search").onsubmit = handler(showMemories);
$("question").oninput = () => $("question").value || handler(showMemories)();
$("confirm-no").onclick = () => $("confirm").close();
$("confirm-yes").onclick = () => $("confirm").close("yes");

$("erase").onclick = handler(async () => {
  const { user } = state;
  if (!(await isConfirmed(say("eraseQuestion"), user))) return;
  await call("forget_user", { user });
  state.user = null;
  $("memories").replaceChildren();
  await changed(say("erased"));
});

$("add").onsubmit = handler(async (event) => {
  await call(event.submitter.value, { user: state.user, text: $("new-text").value });
  $("new-text").value = $("question").value = "";
  await changed(say("added"));
});

$("try").onsubmit = handler(async () => {
  const { user } = state;
  const turn = await call("preview", { user, text: $("draft").value });
  if (user !== state.user) return;
  const memorandum = turn.conflict?.message ?? turn.injected;
  const events = turn.events.filter((event) => `would_${event.kind}` in WORDS);
  $("outcome").replaceChildren(
    memorandum ? element("pre", "", memorandum) : element("p", "", say("noMemorandum")),
    ...events.map((event) => element("p", "quiet", say(`would_${event.kind}`), event.text)),
  );
});

translate();
handler(refresh)();
