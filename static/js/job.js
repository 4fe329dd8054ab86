// Keeps a running job's panel fresh without reloading the page.
const PAUSE_MS = 1000;
const state = (panel) => panel.querySelector(".badge").textContent;

while (document.querySelector("#job[data-active]")) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  const html = await fetch(location.href).then((reply) => reply.text(), () => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#job");
  const shown = document.querySelector("#job");
  if (!fresh || fresh.textContent === shown.textContent) continue;
  const hadFocus = shown.contains(document.activeElement);
  shown.replaceWith(fresh);
  if (state(fresh) !== state(shown)) document.querySelector("#announcement").textContent = state(fresh);
  if (hadFocus) fresh.querySelector(".button").focus();
}
