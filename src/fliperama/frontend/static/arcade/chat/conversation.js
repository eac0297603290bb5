// One view of chat, in the panel or on its own page: moving about in it, and writing.

import { find } from "../dom.js";
import { gettext } from "../i18n.js";
import { adopt, update } from "./lists.js";
import { request } from "./requests.js";

const NEAR_THE_END_PX = 40;

export class Conversation {
  /** @type {Map<string, string>} By conversation, so that words for a team stay with it. */
  #drafts = new Map();
  #visits = 0;
  #sending = Promise.resolve();

  /**
   * @param {HTMLElement} holder
   * @param {{ home: string, onStatus: (content: ParentNode) => void, onChange: () => void }} dock
   */
  constructor(holder, dock) {
    this.holder = holder;
    this.dock = dock;
    holder.addEventListener("click", (event) => this.#click(event));
    holder.addEventListener("submit", (event) => this.#submit(event));
    holder.addEventListener("keydown", stepThroughTabs);
    this.#settle();
  }

  get address() {
    return this.#part("#chat")?.dataset.address ?? "";
  }

  get #input() {
    return /** @type {HTMLInputElement | null} */ (this.#part("#chat-text"));
  }

  /**
   * @param {string} address
   * @param {string} [focus] What to focus, if it is there. Otherwise it is the first field.
   */
  async visit(address, focus = "#chat-text") {
    const visit = ++this.#visits;
    const input = this.#input;
    // Until the next conversation is here, what is typed would go to the last one.
    if (input) input.readOnly = true;
    const answer = await request(address);
    if (visit !== this.#visits) return;
    if (input) input.readOnly = false;
    if (!answer.ok) return this.#fail(address, answer);
    if (input?.form) this.#drafts.set(input.form.action, input.value);
    this.holder.replaceChildren(find("#chat", HTMLElement, answer.content));
    if (this.#input?.form) this.#input.value = this.#drafts.get(this.#input.form.action) ?? "";
    if (this.holder.id === "chat-page") history.replaceState(null, "", this.address);
    this.#settle();
    this.dock.onStatus(answer.content);
    if (focus) (this.#part(focus) ?? this.#part("input:not([type=hidden])"))?.focus();
  }

  async refresh() {
    const view = this.#part("#chat");
    if (!view) return;
    const { ok, isGone, content } = await request(this.address);
    if (!view.isConnected) return;
    if (isGone) await this.#leave();
    if (!ok) return;
    const log = this.#part("#chat-scroll");
    const follows = log && log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END_PX;
    for (const list of view.querySelectorAll("[data-refreshed]")) {
      update(list, find(`#${list.id}`, Element, content));
    }
    if (follows) this.#scrollToEnd();
    this.dock.onStatus(content);
  }

  /** Out of a room or a team that the player is no longer in. */
  async #leave() {
    await this.visit(this.dock.home, "");
    this.#tell(gettext("You are not part of that conversation."));
  }

  /**
   * @param {string} address
   * @param {import("./requests.js").Answer} answer
   */
  #fail(address, { isGone, text }) {
    if (!isGone) this.#tell(text);
    else if (address.includes("name=")) {
      this.#tell(gettext("No player has that name. Check the spelling."));
    } else this.#tell(gettext("You are not part of that conversation."));
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const control = event.target instanceof Element && event.target.closest("a, button");
    if (!(control instanceof HTMLElement)) return;
    if (control instanceof HTMLAnchorElement && isPlainChatLink(control, event)) {
      event.preventDefault();
      const keepsFocus = control.id && (event.detail === 0 || control.role !== "tab");
      this.visit(control.href, keepsFocus ? `#${control.id}` : undefined);
    } else if ("more" in control.dataset) {
      control.setAttribute("aria-expanded", String(control.ariaExpanded !== "true"));
      control.closest("li")?.scrollIntoView({ block: "nearest" });
    } else if (control.dataset.reply !== undefined) {
      const author = control.closest("li")?.querySelector(".chat-author");
      this.#replyTo(control.dataset.reply, author?.textContent ?? "");
      this.#input?.focus();
    }
  }

  /** @param {SubmitEvent} event */
  async #submit(event) {
    const { target: form, submitter } = event;
    if (!(form instanceof HTMLFormElement)) return;
    event.preventDefault();
    const fields = new FormData(form, submitter);
    if (form.id === "chat-form") return this.#send(form, fields);
    if (form.method === "get") {
      const query = new URLSearchParams([...fields].map(([name, value]) => [name, `${value}`]));
      return this.visit(`${form.action}?${query}`, fields.has("q") ? "#chat-search" : undefined);
    }
    if (!(submitter instanceof HTMLButtonElement)) return;
    this.#tell((await request(submitter.formAction, fields)).text);
    submitter.closest("li")?.querySelector("[data-more]")?.setAttribute("aria-expanded", "false");
    this.#part("#chat-scroll")?.focus();
    this.dock.onChange();
  }

  /**
   * The field is free for the next message at once, and gets this one back if it is refused.
   * @param {HTMLFormElement} form
   * @param {FormData} fields
   */
  #send(form, fields) {
    const input = this.#input;
    if (!input?.value.trim() || input.readOnly) return;
    const draft = input.value;
    const author = this.#part("#chat-replying bdi")?.textContent ?? "";
    input.value = "";
    this.#replyTo("", "");
    this.#sending = this.#sending.then(async () => {
      const { ok, text } = await request(form.action, fields);
      this.#tell(text);
      if (!ok) this.#giveBack(form.action, draft);
      if (!form.isConnected) return;
      if (!ok) return this.#replyTo(`${fields.get("reply_to")}`, author);
      if (form.dataset.latest !== this.address) return this.visit(form.dataset.latest ?? "");
      this.#scrollToEnd();
      this.dock.onChange();
    });
  }

  /**
   * @param {string} action
   * @param {string} draft
   */
  #giveBack(action, draft) {
    const input = this.#input;
    if (input?.form?.action === action) input.value = `${draft} ${input.value}`.trim();
    else this.#drafts.set(action, `${draft} ${this.#drafts.get(action) ?? ""}`.trim());
  }

  /**
   * @param {string} id Empty for no reply.
   * @param {string} author
   */
  #replyTo(id, author) {
    find("#chat-reply-to", HTMLInputElement).value = id;
    find("#chat-replying", HTMLElement).hidden = !id;
    find("#chat-replying bdi", HTMLElement).textContent = author;
  }

  /** @param {string} text */
  #tell(text) {
    (this.#part("#chat-notice") ?? this.holder).textContent = text;
  }

  #settle() {
    for (const list of this.holder.querySelectorAll("[data-refreshed]")) adopt(list);
    this.#scrollToEnd();
  }

  #scrollToEnd() {
    const log = this.#part("#chat-scroll");
    log?.scrollTo(0, log.scrollHeight);
  }

  /**
   * @param {string} selector
   * @returns {HTMLElement | null}
   */
  #part(selector) {
    return this.holder.querySelector(selector);
  }
}

/** @type {(link: HTMLAnchorElement, event: MouseEvent) => boolean} */
export function isPlainChatLink(link, event) {
  return "chatLink" in link.dataset && !(event.ctrlKey || event.metaKey || event.shiftKey);
}

/** @param {KeyboardEvent} event */
function stepThroughTabs({ key, target }) {
  if (!(target instanceof HTMLElement) || target.getAttribute("role") !== "tab") return;
  const next = { ArrowLeft: target.previousElementSibling, ArrowRight: target.nextElementSibling };
  if ((key === "ArrowLeft" || key === "ArrowRight") && next[key] instanceof HTMLElement) {
    next[key].focus();
  }
}
