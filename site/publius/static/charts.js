// Draws each figure.chart from the JSON inside it. Plotly is large, so it is fetched for the first one shown.
(() => {
  const source = document.currentScript.dataset.plotly;
  let loading;
  const loadPlotly = () =>
    (loading ??= new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement("script"), { src: source, onload, onerror }))));

  const axis = {
    gridcolor: "var(--line)", linecolor: "var(--line)", zerolinecolor: "var(--edge)", automargin: true, title: { standoff: 10 },
  };
  const HOUSE_STYLE = {
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { color: "var(--ink)", family: "system-ui, 'Segoe UI', 'Noto Sans', Helvetica, Arial, sans-serif", size: 13 },
    colorway: ["var(--accent)", ...Array.from({ length: 11 }, (_, index) => `var(--author-${index + 1})`)],
    margin: { l: 10, r: 10, t: 12, b: 10 },
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
    hoverlabel: { bgcolor: "var(--surface)", bordercolor: "var(--edge)", font: { color: "var(--ink)" } },
    xaxis: axis,
    yaxis: axis,
  };

  // Plotly knows nothing of CSS variables, so each is replaced by the colour it has in the given scheme.
  function withColours(json, scheme = "") {
    const probe = document.body.appendChild(document.createElement("span"));
    probe.style.colorScheme = scheme;
    const known = {};
    const resolved = json.replace(/var\(--[\w-]+\)/g, (name) => {
      if (!known[name]) probe.style.color = name;
      return (known[name] ??= getComputedStyle(probe).color);
    });
    probe.remove();
    return JSON.parse(resolved);
  }

  function specification(figure, scheme) {
    const { data, layout, title } = withColours(figure.querySelector("script").textContent, scheme);
    return { data, title, layout: { template: { layout: withColours(JSON.stringify(HOUSE_STYLE), scheme) }, ...layout } };
  }

  async function draw(figure) {
    const plot = figure.querySelector(".plot");
    const { data, layout } = specification(figure);
    plot.style.minHeight = `${layout.height}px`;
    await loadPlotly();
    if (!plot.clientWidth) return;
    const fresh = !plot.on;
    // On a touch screen, dragging must scroll the page and not zoom the chart.
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
    const drawn = Plotly.react(plot, data, { ...layout, width: plot.clientWidth, uirevision: 1 }, { displayModeBar: false });
    if (fresh) plot.on("plotly_click", ({ points: [point] }) => follow(figure, point));
    await drawn;
    figure.dataset.drawn = "";
  }

  function follow(figure, point) {
    figure.dispatchEvent(new CustomEvent("chart:click", { detail: point, bubbles: true }));
    if (typeof point.customdata !== "string" || !/^[/#]/.test(point.customdata)) return;
    const address = new URL(point.customdata, location.href);
    if (address.origin === location.origin) location.assign(address);
  }

  // A chart has no width until its tab or fold is opened, and is drawn again whenever its width changes.
  const widths = new WeakMap();
  const observer = new ResizeObserver((entries) => {
    for (const { target, contentRect: { width } } of entries) {
      if (!target.isConnected) {
        observer.unobserve(target);
        window.Plotly?.purge(target.querySelector(".plot"));
      } else if (width && width !== widths.get(target)) {
        requestAnimationFrame(() => draw(target));
      }
      widths.set(target, width);
    }
  });
  htmx.onLoad((root) => {
    for (const figure of [root, ...root.querySelectorAll("figure.chart")]) {
      if (figure.matches("figure.chart")) observer.observe(figure);
    }
  });
  document.addEventListener("theme:changed", () => document.querySelectorAll("figure.chart[data-drawn]").forEach(draw));

  // Exports are for papers and slides: always dark ink on white.
  document.addEventListener("click", async (event) => {
    const button = event.target.closest("figure.chart [data-export]");
    if (!button) return;
    await loadPlotly();
    const { data, layout, title } = specification(button.closest("figure"), "light");
    const format = button.dataset.export;
    await Plotly.downloadImage({ data, layout: { ...layout, paper_bgcolor: "white" } }, {
      format, width: 900, height: layout.height, scale: format === "png" ? 3 : 1,
      filename: title.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80),
    });
  });
})();
