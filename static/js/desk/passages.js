import { Cursor } from "./cursor.js";
import { button, el, fill } from "./dom.js";
import { Pane } from "./pane.js";
import { join, overlap, sameSpan } from "./text.js";

const DRAG_PIXELS = 4;

/**
 * Passages in which spans are marked by mouse, touch or keyboard. It keeps no marks of its own: it reports
 * `onSelect(span, {afterClick})`, `onSentence(span)` and `onRefuse(message)`, and draws what `show` is given.
 * `afterClick` says that a double click's first half has just been reported as a sentence.
 */
export class Passages {
  #shown = {};
  #tool = "answer";
  #firstTap = null;
  #lastSelected = null;
  #touched = false;
  #dragged = false;
  #clickedSentence = false;
  #spoken = el("p", { class: "visually-hidden", "aria-live": "polite" });
  #tools = el("div", { class: "tap-tools", role: "group", "aria-label": "What a tap marks" });

  constructor(element, passages, { mentions = [], ...handlers } = {}) {
    this.handlers = handlers;
    this.panes = passages.map((passage) => this.#open(passage, mentions));
    element.classList.add("panes");
    element.classList.toggle("single", passages.length === 1);
    fill(element, handlers.onSentence && this.#tools, this.panes.map((pane) => pane.element), this.#spoken);
    this.tool = "answer";
    document.onpointerdown = (event) => this.#press(event); // A drag may begin outside its pane.
  }

  pane = (span) => this.panes.find((pane) => pane.text.side === span.side);
  cut = (span) => this.pane(span).text.cut(span);
  sentenceAt = (span) => this.pane(span).text.sentenceAt(span);

  show({ answer = null, evidence = [], rival = null } = {}) {
    this.#shown = { answer, evidence, rival };
    if (![answer, rival].some((span) => sameSpan(span, this.#firstTap))) this.#firstTap = null;
    for (const pane of this.panes) pane.paint(this.#shown);
  }

  /** What a tap marks: "answer", by its first and last word, or "evidence". */
  set tool(name) {
    this.#tool = name;
    this.#firstTap = null;
    const choice = (tool, label) => button(label, () => (this.tool = tool), { "aria-pressed": `${tool === name}` });
    fill(this.#tools, "A tap marks", choice("answer", "Answer"), choice("evidence", "Evidence"));
  }

  #open(passage, mentions) {
    const pane = new Pane(passage);
    pane.paint({ mention: mentions.flatMap((name) => pane.text.find(name, { name: true })) });
    pane.cursor = new Cursor(pane, {
      onSelect: (span) => this.#select(span),
      onSentence: this.handlers.onSentence && ((span) => this.#markSentence(span)),
      onMove: (span) => fill(this.#spoken, this.cut(span)),
    });
    if (!this.handlers.onSelect) return pane;
    pane.body.classList.toggle("by-sentence", Boolean(this.handlers.onSentence));
    pane.body.addEventListener("mousedown", (event) => (event.shiftKey || event.detail > 1) && event.preventDefault());
    pane.body.addEventListener("click", (event) => this.#click(pane, event));
    return pane;
  }

  #select(span, how = {}) {
    this.#firstTap = null;
    this.#lastSelected = span;
    this.pane(span).cursor.moveTo(span);
    this.handlers.onSelect?.(span, how);
  }

  #markSentence(span) {
    const sentence = this.sentenceAt(span);
    if (sentence) this.handlers.onSentence(sentence);
    return Boolean(sentence);
  }

  #press(down) {
    this.#touched = down.pointerType === "touch";
    this.#dragged = false;
    for (const pane of this.panes) pane.body.classList.remove("keyed");
    document.onmouseup = (up) => {
      if (this.#touched || down.button || !this.handlers.onSelect) return;
      if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < DRAG_PIXELS) return;
      this.#dragged = !getSelection().isCollapsed;
      if (this.#dragged) this.#takeDrag(getSelection().getRangeAt(0), up.altKey);
    };
  }

  #takeDrag({ startContainer, startOffset, endContainer, endOffset }, exactly) {
    const [span, second] = this.panes
      .map((pane) => pane.text.span(pane.offsetOf(startContainer, startOffset), pane.offsetOf(endContainer, endOffset)))
      .filter(({ start, end }) => start < end);
    if (!span) return;
    const { text } = this.pane(span);
    const words = exactly ? text.trim(span) : text.snap(span);
    getSelection().removeAllRanges();
    if (second) this.handlers.onRefuse?.("A selection must stay within one passage.");
    else if (!words) this.handlers.onRefuse?.("That selection holds no words. Select some words.");
    else this.#select(words);
  }

  #click(pane, event) {
    if (this.#dragged || !event.target.matches("span") || !pane.text.words.length) return;
    const word = pane.wordAt(event.clientX, event.clientY);
    if (this.#touched) return this.#tool === "answer" ? this.#tap(word) : this.#markSentence(word);
    const afterClick = this.#clickedSentence && event.detail === 2;
    this.#clickedSentence = false;
    if (event.shiftKey) this.#select(this.#stretched(word));
    else if (event.detail > 1 || !this.handlers.onSentence) this.#select(word, { afterClick });
    else {
      pane.cursor.moveTo(word);
      this.#clickedSentence = this.#markSentence(word);
    }
  }

  /** The first tap marks a word, and a second in the same paragraph stretches the mark to the last word. */
  #tap(word) {
    const { text } = this.pane(word);
    const first = this.#firstTap?.side === word.side && !text.cut(join(this.#firstTap, word)).includes("\n");
    this.#select(first ? text.snap(join(this.#firstTap, word)) : word);
    this.#firstTap = first ? null : word;
  }

  /** The span being worked on, with its nearer end moved to a word. */
  #stretched(word) {
    const { answer, rival } = this.#shown;
    const span = rival && sameSpan(rival, this.#lastSelected) ? rival : answer;
    if (span?.side !== word.side) return word;
    if (!overlap(span, word)) return this.pane(word).text.snap(join(span, word));
    return word.start - span.start < span.end - word.end ? { ...span, start: word.start } : { ...span, end: word.end };
  }
}
