// Pages that wait: for a job, for the kernels, or for a server that has gone away.
(() => {
  const readiness = document.currentScript.dataset.readiness;

  function toast(id, text, tone = "") {
    document.getElementById(id)?.remove();
    const note = Object.assign(document.createElement("p"), { id, className: `toast ${tone}`, textContent: text });
    document.getElementById("toasts").append(note);
    return note;
  }

  // A reload must cost nothing: not what has been typed, an upload under way, or a click on a link.
  const edited = new Set();
  let leaving = false;
  document.addEventListener("input", (event) => edited.add(event.target));
  document.addEventListener("reset", () => edited.clear());
  window.navigation?.addEventListener("navigate", (event) => {
    leaving = !event.destination.sameDocument;
    setTimeout(() => (leaving = false), 5000); // a download never leaves
  });

  document.addEventListener("jobs:finished", ({ detail: { url } }) => {
    const busy = leaving || [...edited].some((field) => field.isConnected);
    if (!busy) return url ? location.replace(url) : location.reload();
    const link = Object.assign(document.createElement("a"), { href: url || location.pathname + location.search, textContent: "Show the result" });
    toast("finished", "The work has finished. ").append(link);
  });

  // Swapping a button away between press and release would swallow the click.
  let pressed = null;
  document.addEventListener("pointerdown", (event) => (pressed = event.target));
  for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => (pressed = null));
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target.matches("[data-live]") && detail.target.contains(pressed)) detail.shouldSwap = false;
  });

  document.addEventListener("htmx:sendError", () => toast("offline", "Publius is not answering. Is it still running?", "bad"));
  document.addEventListener("htmx:afterOnLoad", () => document.getElementById("offline")?.remove());
  document.addEventListener("htmx:responseError", ({ detail: { xhr, elt } }) => {
    if (xhr.status === 404 && elt.matches("[data-live]")) return elt.remove();
    const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
    const note = toast("refused", page.querySelector("[data-error]")?.textContent ?? "That did not work. Try again.", "bad");
    setTimeout(() => note.remove(), 10000);
  });

  async function awaitKernels(waiting) {
    const answer = await fetch(readiness).then((response) => response.json()).catch(() => ({}));
    if (!answer.ready) return setTimeout(awaitKernels, 700, waiting);
    if (waiting.dataset.untilReady !== "again") return waiting.remove();
    const form = waiting.querySelector("form");
    form ? HTMLFormElement.prototype.submit.call(form) : location.reload();
  }
  document.querySelectorAll("[data-until-ready]").forEach(awaitKernels);
})();
