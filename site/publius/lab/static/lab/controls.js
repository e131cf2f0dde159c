// The grid's running sums, the steps slider, and moving through a neighbourhood.
(() => {
  function value(cell) {
    const [top, bottom = "1"] = cell.replaceAll(",", ".").replace("%", "").split("/");
    return Number(top) / Number(bottom) / (cell.includes("%") ? 100 : 1);
  }

  function showSums(grid) {
    const rows = [...grid.tBodies[0].rows];
    const values = rows.map((row) => [...row.querySelectorAll("[name=cell]")].map((input) => value(input.value)));
    const counts = values.flat().every(Number.isInteger);
    rows.forEach((row, index) => {
      const sum = values[index].reduce((total, cell) => total + cell);
      const shown = row.querySelector("[data-sum]");
      shown.textContent = Number.isFinite(sum) ? Number(sum.toPrecision(4)) : "?";
      shown.classList.toggle("off", counts ? !sum : !(Math.abs(sum - 1) < 0.002));
      grid.querySelectorAll("[data-column]")[index].textContent = row.querySelector("[name=state]").value;
    });
  }

  for (const grid of document.querySelectorAll("[data-grid]")) {
    grid.addEventListener("input", () => showSums(grid));
    showSums(grid);
  }

  for (const slider of document.querySelectorAll("[data-sets]")) {
    slider.addEventListener("input", () => {
      slider.form.elements[slider.dataset.sets].value = slider.value;
      htmx.trigger(slider, "moved");
    });
  }

  for (const figure of document.querySelectorAll("[data-neighbours]")) {
    JSON.parse(figure.querySelector("script").textContent).forEach((around, index) => {
      const state = figure.querySelector(`#state-${index}`);
      const link = document.createElementNS(state.namespaceURI, "a");
      link.setAttribute("href", `?${new URLSearchParams({ around })}`);
      link.setAttribute("aria-label", around);
      state.replaceWith(link);
      link.append(state);
    });
  }
})();
