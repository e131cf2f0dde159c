// A random walk over the state diagram, whose visit counts approach the stationary distribution.
(() => {
  const panel = document.querySelector("[data-walk]");
  if (!panel) return;
  const find = (selector) => panel.querySelector(selector);
  const { states, matrix, stationary, classes } = JSON.parse(find("script").textContent);
  const [play, speed, origin, trail] = ["[data-play]", "#speed", "#origin", "[data-trail]"].map(find);
  const tallies = [...panel.querySelectorAll(".tally")];
  const FOLLOWED_BY_EYE = 8; // Steps a second.
  const TRAIL = 40;

  const walker = document.createElementNS("http://www.w3.org/2000/svg", "circle");
  walker.setAttribute("class", "walker");
  walker.setAttribute("r", 0);
  find("#diagram").append(walker);

  let path, next, visits, steps, phase, frame;

  function successor(state) {
    let draw = Math.random();
    const found = matrix[state].findIndex((probability) => (draw -= probability) < 0);
    return found < 0 ? matrix[state].findLastIndex(Boolean) : found;
  }

  function advance(count) {
    for (let step = 0; step < count; step++) {
      path.push(next);
      visits[next]++;
      next = successor(next);
    }
    steps += count;
    path = path.slice(-TRAIL);
    showVisits();
  }

  function showVisits() {
    const here = path.at(-1);
    // Until the walk enters a closed class, there is no telling which distribution it will approach.
    const settled = stationary[here] > 0;
    const goals = stationary.map((share, state) => (classes[state] === classes[here] ? share : 0));
    const scale = settled ? Math.min(1, 1.6 * Math.max(...goals)) : 1;
    tallies.forEach((tally, state) => {
      const share = steps ? visits[state] / steps : 0;
      const [bar, mark] = tally.children;
      bar.style.width = `${Math.min(100, (100 * share) / scale)}%`;
      mark.style.left = `${(100 * goals[state]) / scale}%`;
      mark.hidden = !settled;
      tally.nextElementSibling.textContent = `${(100 * share).toFixed(1)}%`;
      find(`#state-${state}`).classList.toggle("current", state === here);
    });
    find("[data-count]").textContent = steps.toLocaleString("en");
    trail.replaceChildren(...path.map((state) => Object.assign(document.createElement("bdi"), { textContent: states[state] })));
  }

  function showWalker(visible) {
    find(".edge.current")?.classList.remove("current");
    const arrow = visible && find(`#arrow-${path.at(-1)}-${next}`);
    walker.setAttribute("r", arrow ? 5 : 0);
    if (!arrow) return;
    arrow.classList.add("current");
    const curve = arrow.querySelector("path");
    const { x, y } = curve.getPointAtLength(phase * curve.getTotalLength());
    walker.setAttribute("cx", x);
    walker.setAttribute("cy", y);
  }

  function run(before) {
    frame = requestAnimationFrame((now) => {
      const rate = 2 ** speed.value;
      phase += (rate * Math.min(now - (before ?? now), 100)) / 1000;
      if (phase >= 1) advance(Math.floor(phase));
      phase %= 1;
      showWalker(rate <= FOLLOWED_BY_EYE);
      run(now);
    });
  }

  function setPlaying(playing) {
    cancelAnimationFrame(frame);
    frame = null;
    play.textContent = playing ? "Pause" : "Play";
    showWalker(false);
    if (playing) run();
  }

  function restart() {
    path = [origin.selectedIndex];
    next = successor(path[0]);
    visits = states.map(() => 0);
    steps = phase = 0;
    showVisits();
  }

  play.addEventListener("click", () => setPlaying(!frame));
  find("[data-step]").addEventListener("click", () => {
    setPlaying(false);
    advance(1);
  });
  find("[data-restart]").addEventListener("click", restart);
  origin.addEventListener("change", restart);
  restart();
  setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
})();
