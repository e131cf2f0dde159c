// A share slider is shown, and sent, only for the voices of a blend.
(() => {
  const form = document.getElementById("desk");
  if (!form) return;
  const byName = (name) => form.elements.namedItem(name);

  function showShares() {
    const chosen = [...form.querySelectorAll("[name=author]:checked")].map((box) => `share-${box.value}`);
    const blending = chosen.length > 1 && byName("mode").value !== "apart";
    for (const slider of form.querySelectorAll(".shares input")) {
      slider.disabled = slider.parentElement.hidden = !(blending && chosen.includes(slider.name));
    }
    document.getElementById("bounded").textContent = byName("measure").value === "characters" ? "characters" : "words";
  }

  // Three sentences should not turn into three words.
  const usualLength = { sentences: 3, words: 60, characters: 280 };
  byName("measure").addEventListener("input", ({ target }) => (byName("length").value = usualLength[target.value]));
  for (const bound of [byName("least"), byName("most")]) {
    bound.addEventListener("input", () => bound.value && byName("measure").value !== "sentences" && (byName("length").value = ""));
  }

  form.addEventListener("input", showShares);
  // Typing waits for a pause, and htmx takes only one rule for each kind of event.
  form.addEventListener("input", ({ target }) => target.matches(".typed") && htmx.trigger(form, "typed"));
  showShares();
  if (form.dataset.query) history.replaceState(null, "", `?${form.dataset.query}`);
})();
