import { Cursor } from "../desk/cursor.js";
import { $ } from "../desk/dom.js";
import { Pane } from "../desk/pane.js";
import { join, overlap } from "../desk/text.js";

/** Marks an answer and evidence in the page's passages, and keeps a form's hidden fields up to date. */
export class SpanEditor {
  #firstTap = null;

  constructor(form) {
    this.form = form;
    this.parts = JSON.parse($("passages").textContent).map((passage) => {
      const pane = new Pane(passage);
      const section = document.querySelector(`.passage[data-side=${passage.side}]`);
      const cursor = new Cursor(pane, {
        onSelect: (span) => this.#setAnswer(span),
        onSentence: (span) => this.#toggleEvidence(pane.text.sentenceAt(span) ?? span),
        onMove: () => {},
      });
      pane.body.classList.add("passage-text");
      pane.body.addEventListener("click", (event) => this.#pointed(pane, event));
      return { pane, cursor, section, original: section.querySelector(".passage-text") };
    });
  }

  open({ answer = null, evidence = [] }) {
    Object.assign(this, { answer, evidence });
    for (const { pane, section, original } of this.parts) {
      original.replaceWith(pane.body);
      section.tabIndex = -1;
    }
    this.#draw();
  }

  focusAnswer() {
    const { pane, cursor } = this.#part(this.answer);
    cursor.moveTo(this.answer);
    pane.body.focus({ preventScroll: true });
  }

  close() {
    for (const { pane, section, original } of this.parts) {
      pane.body.replaceWith(original);
      section.tabIndex = 0;
    }
  }

  #part = (span) => this.parts.find(({ pane }) => pane.text.side === span.side);

  /** A drag marks its words and a click one word. On a touch screen a second tap extends the first. */
  #pointed(pane, event) {
    const selection = getSelection();
    let span = pane.wordAt(event.clientX, event.clientY);
    const marksEvidence = this.form.elements.marking?.value === "evidence";
    if (!selection.isCollapsed) {
      const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
      const raw = pane.text.span(pane.offsetOf(startContainer, startOffset), pane.offsetOf(endContainer, endOffset));
      span = event.altKey ? pane.text.trim(raw) : pane.text.snap(raw);
      selection.removeAllRanges();
    } else if (span && marksEvidence) {
      span = this.evidence.find((marked) => overlap(marked, span)) ?? pane.text.sentenceAt(span);
    } else if (span && event.pointerType === "touch") {
      const first = this.#firstTap?.side === span.side && this.#firstTap;
      this.#firstTap = first ? null : span;
      if (first) span = join(first, span);
    }
    if (!span) return;
    if (marksEvidence) this.#toggleEvidence(span);
    else this.#setAnswer(span);
  }

  #setAnswer(span) {
    this.answer = span;
    this.#draw();
  }

  #toggleEvidence(span) {
    if (!this.form.elements.evidence) return;
    const rest = this.evidence.filter((marked) => !overlap(marked, span));
    this.evidence = rest.length < this.evidence.length ? rest : [...rest, span];
    this.#draw();
  }

  #draw() {
    const { answer, evidence, form } = this;
    for (const { pane } of this.parts) pane.paint({ answer, evidence });
    if (form.elements.evidence) form.elements.evidence.value = JSON.stringify(evidence);
    if (!answer) return;
    form.elements.answer.value = JSON.stringify(answer);
    $("chosen").textContent = this.#part(answer).pane.text.cut(answer);
  }
}
