// Reading the coloured text without relying on colour, and ticking many boxes at once.
(() => {
  const STRENGTHS = ["", "slightly", "somewhat", "clearly", "strongly"];

  document.addEventListener("change", ({ target }) => {
    if (target.matches("[data-who]")) target.closest(".reading").classList.toggle(`hide-${target.dataset.who}`, !target.checked);
  });

  document.addEventListener("pointerover", ({ target }) => {
    const [, who, level] = /who-(\d).*level-(\d)/.exec(target.className) ?? [];
    if (who && target.closest(".reading .prose")) target.title = `Favours ${document.querySelector(`[data-who="${who}"]`).value} ${STRENGTHS[level]}`;
  });

  // Someone who brings a text of their own does not also mean those that the link had ticked.
  const chosen = new Set();
  function untickSuggested({ target }) {
    chosen.add(target);
    if (!target.matches(".ask [name=pasted], .ask [name=files]") || !location.search) return;
    for (const box of target.form.querySelectorAll("[name=texts], [name=all_questioned]")) box.checked &&= chosen.has(box);
  }
  for (const type of ["input", "change"]) document.addEventListener(type, untickSuggested); // a drop fires only the second

  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-tick]")) return;
    for (const box of target.form.querySelectorAll("[name=candidates]")) box.checked = target.dataset.tick === "all";
  });
})();
