// The AI SDK keeps Claude's signatures and cache breakpoints under `providerOptions`. The engine has to see both,
// so a call is shown to it as a request to Anthropic, and its edits are put back.

type Settings = Record<string, unknown>;

interface Item {
  providerOptions?: Record<string, Settings | undefined> | undefined;
}

interface Part extends Item {
  type: string;
  text?: string | undefined;
}

interface Message extends Item {
  role: string;
  content: string | readonly Part[];
}

/** What is read of the SDK's call options. */
export interface Call extends Item {
  prompt: readonly Message[];
  tools?: readonly object[] | undefined;
  maxOutputTokens?: number | undefined;
  responseFormat?: object | undefined;
}

/** It leads back to the SDK's own object. The engine copies it with the other fields. */
const OWN = Symbol("own");

interface Block {
  type: string;
  text?: string | undefined;
  cache_control?: unknown;
  [OWN]?: Part;
}

interface View {
  role: string;
  content: string | Block[];
  [OWN]?: Message;
}

interface Body {
  messages: View[];
  cache_control?: unknown;
}

const TYPES: Record<string, string> = { "tool-call": "tool_use", "tool-result": "tool_result" };

/** The request of a call, and the way back from an edited request to a call. */
export function requestOf<C extends Call>(call: C, model: string): { body: Body; withBody(edited: Body): C } {
  const views = new Set(call.prompt.map(viewOf));
  const options = { model, tools: call.tools, max_tokens: call.maxOutputTokens, response_format: call.responseFormat };
  return {
    body: { ...options, cache_control: markerOf(call), messages: [...views] },
    withBody: (edited) => ({
      ...marked(call, edited.cache_control),
      prompt: edited.messages.map((view) => (views.has(view) ? view[OWN] : messageOf(view))),
    }),
  };
}

function viewOf(message: Message): View {
  const { role, content } = message;
  const blocks: Block[] = typeof content === "string" ? [{ type: "text", text: content }] : content.map(blockOf);
  const last = blocks.at(-1);
  if (last) last.cache_control ??= markerOf(message);
  return { role, content: blocks, [OWN]: message };
}

function blockOf(part: Part): Block {
  const { providerOptions, ...fields } = part;
  const { signature, redactedData } = (part.type === "reasoning" && providerOptions?.anthropic) || {};
  if (signature) return { ...{ thinking: part.text, signature }, type: "thinking", [OWN]: part };
  if (redactedData) return { ...{ data: redactedData }, type: "redacted_thinking", [OWN]: part };
  return { ...fields, type: TYPES[part.type] ?? part.type, cache_control: markerOf(part), [OWN]: part };
}

function messageOf({ role, content, [OWN]: own }: View): Message {
  const parts = (typeof content === "string" ? [{ type: "text", text: content }] : content).map(partOf);
  if (own && typeof own.content === "string") return marked(own, parts[0] && markerOf(parts[0]));
  return { ...(own && marked(own, undefined)), role, content: parts };
}

function partOf({ type, text, cache_control, [OWN]: own }: Block): Part {
  return marked(own && own.type !== "text" ? own : { ...own, type, text }, cache_control);
}

function markerOf(item: Item): unknown {
  const settings = item.providerOptions?.anthropic;
  return settings?.cacheControl ?? settings?.cache_control;
}

function marked<T extends Item>(item: T, marker: unknown): T {
  if (marker === markerOf(item)) return item;
  const { cacheControl, cache_control, ...others } = item.providerOptions?.anthropic ?? {};
  const anthropic = marker ? { ...others, cacheControl: marker } : others;
  return { ...item, providerOptions: { ...item.providerOptions, anthropic } };
}
