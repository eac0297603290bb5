// The chat view, in the panel or on its own page: switching conversations and sending messages.

import { find } from "../dom.js";
import { gettext } from "../i18n.js";
import { checkLogin, viewerId } from "../live.js";
import { NO_RESPONSE, request } from "./requests.js";
import { localiseStamps } from "./times.js";

const NEAR_THE_END_PX = 40;

export class ConversationView {
  /** @type {Map<string, string>} Unsent text by conversation, so it is never sent to another. */
  #drafts = new Map();
  #visits = 0;
  #isAtEnd = true;
  #sending = Promise.resolve();

  /**
   * @param {HTMLElement} container
   * @param {{ home: string, onVisit: () => void }} dock
   */
  constructor(container, dock) {
    this.container = container;
    this.dock = dock;
    container.addEventListener("click", (event) => this.#click(event));
    container.addEventListener("submit", (event) => this.#submit(event));
    container.addEventListener("keydown", stepThroughTabs);
    container.addEventListener("live:rendered", () => this.#initContent());
    container.addEventListener("live:gone", (event) => {
      event.preventDefault();
      this.#leave();
    });
    container.addEventListener("scroll", () => this.#noteScroll(), { capture: true });
    document.body.addEventListener("live:connected", () => {
      if (this.#query("#chat-notice")?.textContent !== NO_RESPONSE) return;
      this.#showNotice(gettext("The arcade is back. Try that again."));
    });
    this.#initContent();
  }

  get address() {
    return this.#query("#chat")?.dataset.address ?? "";
  }

  get #input() {
    return /** @type {HTMLInputElement | null} */ (this.#query("#chat-text"));
  }

  /**
   * @param {string} address
   * @param {string} [focus] A selector to focus. If nothing matches, the first field is used.
   */
  async visit(address, focus = "#chat-text") {
    const visit = ++this.#visits;
    const input = this.#input;
    // Until the next conversation has loaded, typed text would go to the previous one.
    if (input) input.readOnly = true;
    const fragment = await request(address);
    if (visit !== this.#visits) return;
    if (input) input.readOnly = false;
    if (!fragment.ok) return this.#showFailure(address, fragment);
    if (input?.form) this.#drafts.set(input.form.action, input.value);
    this.container.replaceChildren(find("#chat", HTMLElement, fragment.content));
    if (this.#input?.form) this.#input.value = this.#drafts.get(this.#input.form.action) ?? "";
    if (this.container.id === "chat-page") history.replaceState(null, "", this.address);
    this.#isAtEnd = true;
    this.#initContent();
    this.dock.onVisit();
    if (focus) (this.#query(focus) ?? this.#query("input:not([type=hidden])"))?.focus();
  }

  /**
   * Shows the latest messages again with no request, since following them brings them up to date.
   * Returns false if the view had anything else.
   */
  resume() {
    if (!this.reading) return false;
    this.#showNotice("");
    this.#scrollToEnd();
    this.#input?.focus();
    return true;
  }

  /** The scope of the conversation whose latest messages are shown, if any. */
  get reading() {
    return this.#query("#chat")?.dataset.reading ?? "";
  }

  /** Leaves the conversation of a room or a team that the player is no longer in. */
  async #leave() {
    await this.visit(this.dock.home, "");
    this.#showNotice(gettext("You are not part of that conversation."));
  }

  /**
   * @param {string} address
   * @param {import("./requests.js").Fragment} fragment
   */
  #showFailure(address, { isGone, text }) {
    if (!isGone) this.#showNotice(text);
    else if (address.includes("name=")) {
      this.#showNotice(gettext("No player has that name. Check the spelling."));
    } else this.#showNotice(gettext("You are not part of that conversation."));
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
    this.#showNotice((await request(submitter.formAction, fields)).text);
    submitter.closest("li")?.querySelector("[data-more]")?.setAttribute("aria-expanded", "false");
    this.#query("#chat-scroll")?.focus();
    checkLogin();
  }

  /**
   * Clears the field at once for the next message, and restores the text if it is refused.
   * @param {HTMLFormElement} form
   * @param {FormData} fields
   */
  #send(form, fields) {
    const input = this.#input;
    if (!input?.value.trim() || input.readOnly) return;
    const draft = input.value;
    const author = this.#query("#chat-replying bdi")?.textContent ?? "";
    input.value = "";
    this.#replyTo("", "");
    this.#sending = this.#sending.then(async () => {
      const { ok, text } = await request(form.action, fields);
      this.#showNotice(text);
      if (!ok) this.#restoreDraft(form.action, draft);
      if (!form.isConnected) return;
      if (!ok) return this.#replyTo(`${fields.get("reply_to")}`, author);
      checkLogin();
      if (form.dataset.latest !== this.address) return this.visit(form.dataset.latest ?? "");
      this.#scrollToEnd();
    });
  }

  /**
   * @param {string} action
   * @param {string} draft
   */
  #restoreDraft(action, draft) {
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
  #showNotice(text) {
    (this.#query("#chat-notice") ?? this.container).textContent = text;
  }

  #initContent() {
    const viewer = viewerId();
    for (const line of this.container.querySelectorAll(`[data-author="${viewer}"]`)) {
      line.classList.add("mine");
    }
    localiseStamps(this.container);
    if (this.#isAtEnd) this.#scrollToEnd();
  }

  #noteScroll() {
    const log = this.#query("#chat-scroll");
    if (log) this.#isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END_PX;
  }

  #scrollToEnd() {
    const log = this.#query("#chat-scroll");
    log?.scrollTo(0, log.scrollHeight);
    this.#isAtEnd = true;
  }

  /**
   * @param {string} selector
   * @returns {HTMLElement | null}
   */
  #query(selector) {
    return this.container.querySelector(selector);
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
