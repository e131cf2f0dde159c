// Light or dark. This runs before the page is drawn, so that it never flashes the other theme.
(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const announce = () => document.dispatchEvent(new Event("theme:changed"));
  if (localStorage.theme) root.dataset.theme = localStorage.theme;

  system.addEventListener("change", announce);
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    const usual = system.matches ? "dark" : "light";
    const chosen = (root.dataset.theme ?? usual) === "dark" ? "light" : "dark";
    if (chosen === usual) {
      delete root.dataset.theme;
      delete localStorage.theme;
    } else {
      root.dataset.theme = localStorage.theme = chosen;
    }
    announce();
  });
})();
