// Reading the coloured text without relying on colour, and ticking many boxes at once.
(() => {
  const STRENGTHS = ["", "slightly", "somewhat", "clearly", "strongly"];

  document.addEventListener("change", ({ target }) => {
    if (target.matches("[data-who]")) target.closest(".reading").classList.toggle(`hide-${target.dataset.who}`, !target.checked);
  });

  document.addEventListener("pointerover", ({ target }) => {
    const [, who, level] = /who-(\d).*level-(\d)/.exec(target.className) ?? [];
    if (who) target.title = `Favours ${document.querySelector(`[data-who="${who}"]`).value} ${STRENGTHS[level]}`;
  });

  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-tick]")) return;
    for (const box of target.form.querySelectorAll("[name=candidates]")) box.checked = target.dataset.tick === "all";
  });
})();
