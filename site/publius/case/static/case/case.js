// Moving between a chart, the tables, the text and each author's uses of a token.
(() => {
  const desk = document.getElementById("text");
  const reader = desk?.querySelector(".reader");
  if (!reader) return;

  // Only the latest request is shown, however the answers arrive.
  let asking;
  async function lookUp(query) {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    const usage = document.getElementById("usage");
    try {
      const answer = await fetch(`${desk.dataset.usage}?${desk.dataset.query}&${new URLSearchParams(query)}`, { signal });
      if (!answer.ok) throw new Error(answer.statusText);
      usage.innerHTML = await answer.text();
    } catch {
      if (!signal.aborted) usage.textContent = "That could not be looked up. Reload the page and try again.";
    }
  }

  function choose(element) {
    reader.querySelector(".chosen")?.classList.remove("chosen");
    element.classList.add("chosen");
    if (desk.dataset.usage) lookUp({ at: element.dataset.at });
  }

  async function go(offset) {
    const holder = () => [...reader.querySelectorAll(".part")].find(({ dataset }) => dataset.start <= offset && offset < dataset.end);
    if (!holder()) await htmx.ajax("get", `?${desk.dataset.query}&at=${offset}`, { target: reader, source: reader });
    const part = holder();
    if (!part) return;
    const marked = [...part.querySelectorAll("[data-at]")];
    const element = marked.findLast(({ dataset }) => dataset.at <= offset) ?? marked[0];
    choose(element);
    desk.scrollIntoView({ block: "nearest" });
    const { top, height } = element.getBoundingClientRect();
    const within = height * Math.min(1, Math.max(0, offset - element.dataset.at) / element.textContent.length);
    reader.scrollTop += top + within - reader.getBoundingClientRect().top - reader.clientHeight / 3;
  }

  document.addEventListener("chart:click", ({ detail }) => Number.isInteger(detail.customdata) && go(detail.customdata));

  document.addEventListener("click", (event) => {
    const { go: offset, phrase } = event.target.closest("[data-go], [data-phrase]")?.dataset ?? {};
    if (offset) {
      event.preventDefault();
      go(Number(offset));
    } else if (phrase) {
      lookUp({ phrase });
      desk.querySelector("aside").scrollIntoView({ block: "nearest" });
    } else if (event.target.matches(".tokens [data-at]")) {
      choose(event.target);
    }
  });

  reader.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step || !desk.dataset.usage || event.altKey || event.shiftKey) return;
    event.preventDefault();
    const tokens = [...reader.querySelectorAll("[data-at]")];
    const place = tokens.indexOf(reader.querySelector(".chosen"));
    const next = tokens[place < 0 ? 0 : place + (reader.matches(":dir(rtl)") ? -step : step)];
    if (!next) return;
    choose(next);
    next.scrollIntoView({ block: "nearest" });
  });

  const linked = new URLSearchParams(location.search).get("at");
  if (linked) go(Number(linked));
})();
