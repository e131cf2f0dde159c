// Behaviour that any page can ask for with a class or a data attribute.
(() => {
  const on = (type, selector, handle, capture = false) =>
    document.addEventListener(type, (event) => {
      const element = event.target.closest?.(selector);
      if (element) handle(element, event);
    }, capture);

  // Forms

  on("submit", "form", (form, event) => {
    const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
    if (question && !confirm(question)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);

  // A file past the limit is refused here, before it has taken minutes to send.
  on("change", "input[type=file]", (input) => {
    const { uploadBytes, uploadFiles } = document.body.dataset;
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    const tooLarge = bytes > uploadBytes || input.files.length > uploadFiles;
    const limit = `${uploadBytes / 1e6} MB and ${Number(uploadFiles).toLocaleString("en")} files`;
    input.setCustomValidity(tooLarge ? `One upload is limited to ${limit}. Send it in parts.` : "");
    if (tooLarge) input.reportValidity();
  }, true);

  on("change", "[data-autosubmit]", (input) => input.form.requestSubmit());

  const showRange = (input) =>
    document.querySelectorAll(`output[for="${CSS.escape(input.id)}"]`).forEach((output) => (output.value = input.value));
  on("input", "input[type=range]", showRange);

  on("click", "[data-copy]", async (button) => {
    const source = document.querySelector(button.dataset.copy);
    if (navigator.clipboard) {
      await navigator.clipboard.writeText(source.value ?? source.innerText);
    } else {
      // Browsers withhold the clipboard from pages served over plain HTTP.
      source.select ? source.select() : getSelection().selectAllChildren(source);
      document.execCommand("copy");
    }
    button.dataset.label ??= button.textContent;
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = button.dataset.label), 1500);
  });

  on("dragover", ".dropzone", (zone, event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  on("dragleave", ".dropzone", (zone) => zone.classList.remove("over"));
  on("drop", ".dropzone", (zone, event) => {
    zone.classList.remove("over");
    if (event.defaultPrevented || !event.dataTransfer.files.length) return; // the page has its own handler
    event.preventDefault();
    const input = zone.querySelector("input[type=file]");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });

  // Terms: the explanation opens beside its word.

  on("toggle", ".explanation", (note, event) => {
    if (event.newState !== "open") return;
    const word = note.previousElementSibling.getBoundingClientRect();
    const left = Math.max(8, Math.min(word.left, document.documentElement.clientWidth - note.offsetWidth - 8));
    const fitsBelow = word.bottom + note.offsetHeight + 14 < innerHeight;
    const top = fitsBelow ? word.bottom + 6 : word.top - note.offsetHeight - 6;
    Object.assign(note.style, { position: "absolute", margin: 0, inset: `${top + scrollY}px auto auto ${left + scrollX}px` });
  }, true);

  // Tables

  const collator = new Intl.Collator(undefined, { numeric: true });
  function sortKey(cell) {
    const text = (cell?.dataset.value ?? cell?.textContent ?? "").trim();
    const digits = text.replace(/[,%<>\s]/g, "").replace("−", "-").replace("∞", "Infinity");
    return { text, number: digits ? Number(digits) : NaN };
  }

  on("click", "table.sortable th:has(.sort)", (heading, event) => {
    if (event.target.closest(".term, .explanation, a")) return;
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = heading.closest("table").tBodies[0];
    const rows = [...body.rows].map((row) => ({ row, ...sortKey(row.cells[heading.cellIndex]) }));
    rows.sort((a, b) => isNaN(a.number) - isNaN(b.number) || sign * (a.number - b.number || collator.compare(a.text, b.text)));
    for (const { row } of rows) body.append(row);
  });

  function addSortButton(heading) {
    if (!heading.textContent.trim() || heading.querySelector(".sort")) return;
    heading.append(Object.assign(document.createElement("button"), { type: "button", className: "sort", ariaLabel: "Sort" }));
  }

  // Tabs within a page

  const panelOf = (tab) => document.getElementById(tab.hash.slice(1));
  function showTab(chosen) {
    for (const tab of chosen.parentElement.querySelectorAll("a")) {
      tab.ariaCurrent = tab === chosen ? "true" : null;
      panelOf(tab).hidden = tab !== chosen;
    }
  }

  function openTabs(bar) {
    const tabs = [...bar.querySelectorAll("a")];
    const wanted = document.getElementById(location.hash.slice(1));
    showTab(tabs.find((tab) => panelOf(tab).contains(wanted)) ?? tabs.find((tab) => tab.ariaCurrent) ?? tabs[0]);
  }

  on("click", "[data-tabs] a", (tab, event) => {
    event.preventDefault();
    history.replaceState(history.state, "", tab.hash);
    showTab(tab);
  });
  addEventListener("hashchange", () => document.querySelectorAll("[data-tabs]").forEach(openTabs));

  htmx.onLoad((root) => {
    const each = (selector, prepare) => [root, ...root.querySelectorAll(selector)].filter((element) => element.matches(selector)).forEach(prepare);
    each("table.sortable thead th", addSortButton);
    each("[data-tabs]", openTabs);
    each("input[type=range][id]", showRange);
  });
})();
