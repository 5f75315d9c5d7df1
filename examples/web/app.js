import { Memory } from "beiwang";

const me = { user: "me" };
const element = (id) => document.getElementById(id);
const [draft, status] = [element("draft"), element("status")];
let memory;
let session;
let timer;

function restore() {
  const saved = JSON.parse(localStorage.getItem("beiwang"));
  session = saved?.session ?? `chat-${Date.now()}`;
  if (saved) memory.restore(null, saved.state, me);
  else memory.forgetUser(me.user);
}

/** Makes a change, saves it, and shows what it says of itself. */
function change(make) {
  try {
    status.textContent = make() ?? "";
    localStorage.setItem("beiwang", JSON.stringify({ session, state: memory.export(null, me) }));
    show();
  } catch (error) {
    status.textContent = error.message;
  }
}

/** Shows how things would stand if the draft were sent. Nothing is stored by that. */
function show() {
  clearTimeout(timer);
  sessionStorage.setItem("draft", draft.value);
  const turn = memory.preview(session, draft.value, me);
  for (const kind of ["instructions", "facts"]) {
    const kept = new Set(memory[kind](session, me).map((item) => item.text));
    const chips = turn[kind].map((item) => chip(kind, item, kept.has(item.text)));
    const list = element(kind);
    // A click on a chip first takes the focus from the box. The chip must still be there when the click ends.
    if (chips.map((it) => it.outerHTML).join("") !== list.innerHTML) list.replaceChildren(...chips);
  }
  element("memorandum").textContent = turn.injected ?? "";
}

function chip(kind, { id, text }, isKept) {
  const remove = Object.assign(document.createElement("button"), { type: "button", textContent: "×" });
  remove.setAttribute("aria-label", `移除：${text}`);
  remove.onclick = () => change(() => void (isKept ? memory.forget(session, { id, ...me }) : unsay(kind, text)));
  const item = Object.assign(document.createElement("li"), { className: isKept ? "kept" : "draft" });
  item.append(text, remove);
  return item;
}

/** Cuts from the draft the words that gave a chip. One that rests on earlier messages is left for the user to edit. */
function unsay(kind, text) {
  const said = memory.analyze(draft.value)[kind].find((item) => item.text === text);
  if (said) draft.setRangeText("", ...said.span);
  else draft.select();
}

function send() {
  if (!draft.value.trim()) return "";
  // An application would now send `turn.injected` and the draft to its model.
  const turn = memory.observe(session, draft.value, me);
  draft.value = "";
  return turn.confirmation ?? `已发送第 ${turn.number} 条消息。`;
}

function listen() {
  // While an input method is composing, the box holds pinyin.
  draft.addEventListener("input", ({ isComposing }) => {
    clearTimeout(timer);
    if (!isComposing) timer = setTimeout(show, 100);
  });
  draft.addEventListener("compositionend", show);
  draft.addEventListener("blur", show);
  draft.form.onsubmit = (event) => {
    event.preventDefault();
    change(send);
  };
  element("new").onclick = () =>
    change(() => {
      session = `chat-${Date.now()}`;
      return "新的对话：只有长期有效的记忆会带过来。";
    });
  element("forget").onclick = () => change(() => memory.forgetUser(me.user));
  // Another tab has saved.
  addEventListener("storage", () => {
    restore();
    show();
  });
}

try {
  memory = await Memory.create();
  restore();
  draft.value = sessionStorage.getItem("draft") ?? "";
  listen();
  show();
  document.querySelector("fieldset").disabled = false;
  status.textContent = "";
} catch (error) {
  status.textContent = error.message;
}
