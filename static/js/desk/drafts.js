import { config, say } from "./frame.js";

// A pseudonym is unique to one person in one study, so people who share a browser never share a draft.
const prefix = `parallelqa:${config.member}:`;

/** Unsent work, kept in this browser under a name. A null value forgets it. */
export function keep(name, value) {
  try {
    if (value) localStorage.setItem(prefix + name, JSON.stringify(value));
    else localStorage.removeItem(prefix + name);
  } catch {
    if (value) say("This browser will not store your draft, so do not reload before you submit.", "warning");
  }
}

/** Every draft whose name begins so, by the rest of its name. */
export function kept(beginning) {
  try {
    const mine = Object.entries(localStorage).filter(([name]) => name.startsWith(prefix + beginning));
    return new Map(mine.map(([name, value]) => [name.slice((prefix + beginning).length), JSON.parse(value)]));
  } catch {
    return new Map();
  }
}

/** Hear of drafts that another tab changes. */
export function onKeptElsewhere(listener) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(prefix)) listener(key.slice(prefix.length), JSON.parse(newValue));
  });
}

// crypto.randomUUID needs https, and a lab's server may not have it.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
