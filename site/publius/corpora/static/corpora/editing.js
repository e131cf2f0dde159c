// Ticking rows of a list, and trimming a text by selecting in it.
(() => {
  const bulk = document.querySelector("form[data-bulk]");
  if (bulk) {
    const boxes = [...bulk.querySelectorAll("tbody [type=checkbox]")];
    const action = bulk.querySelector("select[name=action]");
    const showFields = () => {
      for (const field of bulk.querySelectorAll("[data-for]")) field.hidden = !field.dataset.for.split(" ").includes(action.value);
    };
    let last = -1;
    bulk.addEventListener("click", ({ target, shiftKey }) => {
      const here = boxes.indexOf(target);
      const range = shiftKey && last >= 0 && here >= 0 ? boxes.slice(Math.min(last, here), Math.max(last, here) + 1) : [];
      for (const box of target.matches("[data-tick-page], [name=all]") ? boxes : range) box.checked = target.checked;
      if (here >= 0) last = here;
      // Unticking any text must call off "every page", or that text would be changed after all.
      const everyPage = bulk.querySelector("[name=all]");
      if (everyPage && boxes.some((box) => !box.checked)) everyPage.checked = false;
    });
    action?.addEventListener("change", showFields);
    showFields();
  }

  const prose = document.querySelector("[data-selectable]");
  const trim = document.querySelector("[data-trim]");
  if (prose && trim) {
    document.addEventListener("selectionchange", () => {
      const selection = getSelection();
      if (selection.isCollapsed || !prose.contains(selection.anchorNode) || !prose.contains(selection.focusNode)) return;
      trim.querySelector("textarea").value = selection.toString().trim();
      trim.open = true;
    });
  }

  document.getElementById("passage")?.scrollIntoView({ block: "nearest" });
})();
