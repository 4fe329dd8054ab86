import { join } from "./text.js";

/** Selects words in a pane from the keyboard. */
export class Cursor {
  #anchor = 0;
  #head = 0;

  constructor(pane, { onSelect, onSentence, onMove }) {
    this.pane = pane;
    this.words = pane.text.words;
    if (!this.words.length) return;
    const marks = { Enter: onSelect, " ": onSentence };
    pane.body.addEventListener("focus", () => pane.body.matches(":focus-visible") && this.#draw());
    pane.body.addEventListener("blur", () => pane.body.classList.remove("keyed"));
    pane.body.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const mark = marks[event.key];
      const to = this.#destination(event.key);
      if (!mark && to === undefined) return;
      event.preventDefault();
      if (mark) return mark(this.span);
      this.#head = Math.max(0, Math.min(to, this.words.length - 1));
      if (!event.shiftKey) this.#anchor = this.#head;
      this.#draw();
      onMove(this.span);
    });
  }

  get span() {
    return this.pane.text.snap(join(this.words[this.#anchor], this.words[this.#head]));
  }

  moveTo({ start, end }) {
    this.#anchor = this.pane.text.wordIndex(start + 1);
    this.#head = this.pane.text.wordIndex(end);
  }

  #draw() {
    this.pane.body.classList.add("keyed");
    this.pane.paint({ cursor: this.span, head: this.words[this.#head] });
    this.pane.reveal("head");
  }

  #destination(key) {
    if (key === "ArrowDown" || key === "ArrowUp") return this.#onNextLine(key === "ArrowDown" ? 1 : -1);
    return { ArrowLeft: this.#head - 1, ArrowRight: this.#head + 1, Home: 0, End: Infinity }[key];
  }

  #onNextLine(step) {
    const box = (index) => this.pane.box(this.words[index]);
    const sameLine = (a, b) => Math.abs(a.top - b.top) < a.height / 2;
    const from = box(this.#head);
    let index = this.#head;
    while (this.words[index + step] && sameLine(from, box(index))) index += step;
    const line = box(index);
    const gap = (at) => Math.abs(box(at).left - from.left);
    while (this.words[index + step] && sameLine(line, box(index + step)) && gap(index + step) < gap(index)) {
      index += step;
    }
    return index;
  }
}
