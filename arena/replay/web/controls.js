// Playback: the one piece of state, and the buttons and keys that change it.

const BUILD_UP = 50; // frames shown before a goal
const LONG_STEP = 5 * CYCLES_PER_SECOND;

const canvas = element("pitch");
const ground = document.createElement("canvas");
const view = { moment: 0, playing: false, lastTick: 0, heat: null, described: "" };

const chosen = () => Number(element("chosen").value);

function render() {
  const pen = canvas.getContext("2d");
  pen.resetTransform();
  pen.drawImage(ground, 0, 0);
  useMetres(pen);
  drawPlay(pen, view.moment, chosen());
  const frame = Math.floor(view.moment);
  if (view.described === `${frame} ${chosen()}`) return;
  view.described = `${frame} ${chosen()}`;
  element("scrub").value = frame;
  showStatus(frame);
  showPlayer(chosen(), frame);
}

function redrawEverything() {
  fitCanvas(canvas);
  const pen = fitCanvas(ground, canvas);
  useMetres(pen);
  drawGround(pen, view.heat);
  drawTerritory(element("territory"));
  render();
}

function changeSubject() {
  view.heat = heatMap(element("heat").value, chosen());
  redrawEverything();
}

function choose(player) {
  element("chosen").value = player;
  changeSubject();
}

function seek(moment) {
  view.moment = Math.min(Math.max(moment, 0), LAST_FRAME);
  render();
}

function tick(now) {
  // A tab that was hidden carries on from where it was.
  const seconds = Math.min(Math.max(now - view.lastTick, 0) / 1000, 0.25);
  view.lastTick = now;
  seek(view.moment + seconds * CYCLES_PER_SECOND * element("speed").value);
  if (view.moment === LAST_FRAME) setPlaying(false);
  else view.request = requestAnimationFrame(tick);
}

function setPlaying(playing) {
  cancelAnimationFrame(view.request);
  view.playing = playing;
  element("play").setAttribute("aria-label", playing ? "Pause" : "Play");
  if (!playing) return;
  if (view.moment === LAST_FRAME) seek(0);
  view.lastTick = performance.now();
  view.request = requestAnimationFrame(tick);
}

function step(frames) {
  setPlaying(false);
  seek(Math.floor(view.moment) + frames);
}

const buildUpOf = (goal) => Math.max(goal.frame - BUILD_UP, 0);

function watch(goal) {
  if (!goal) return;
  seek(buildUpOf(goal));
  setPlaying(true);
}

const nextGoal = () =>
  watch(match.goals.find((goal) => buildUpOf(goal) > view.moment || view.moment === 0));
const previousGoal = () => watch(match.goals.findLast((goal) => goal.frame < view.moment));

function changeSpeed(change) {
  const speed = element("speed");
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + change, 0), speed.length - 1);
}

function nextHeatMap() {
  const heat = element("heat");
  heat.selectedIndex = (heat.selectedIndex + 1) % heat.length;
  changeSubject();
}

const KEYS = new Map([
  [" ", () => setPlaying(!view.playing)],
  ["arrowleft", (shift) => step(shift ? -LONG_STEP : -1)],
  ["arrowright", (shift) => step(shift ? LONG_STEP : 1)],
  ["arrowup", () => changeSpeed(1)],
  ["arrowdown", () => changeSpeed(-1)],
  ["home", () => step(-match.frames)],
  ["end", () => step(match.frames)],
  ["g", (shift) => (shift ? previousGoal() : nextGoal())],
  ["h", nextHeatMap],
  ["escape", () => choose(-1)],
]);

addEventListener("keydown", (event) => {
  const act = KEYS.get(event.key.toLowerCase());
  const steersMenu = event.target.tagName === "SELECT" && /^Arrow(Up|Down)$/.test(event.key);
  if (!act || steersMenu || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act(event.shiftKey);
});
canvas.addEventListener("click", (event) => choose(playerNear(canvas, event, view.moment)));
canvas.addEventListener("pointermove", (event) => {
  canvas.style.cursor = playerNear(canvas, event, view.moment) < 0 ? "" : "pointer";
});
element("play").addEventListener("click", () => setPlaying(!view.playing));
element("next-goal").addEventListener("click", nextGoal);
element("previous-goal").addEventListener("click", previousGoal);
element("scrub").addEventListener("input", (event) => seek(event.target.valueAsNumber));
element("heat").addEventListener("change", changeSubject);
element("chosen").addEventListener("change", changeSubject);

element("next-goal").disabled = element("previous-goal").disabled = !match.goals.length;
listGoals(watch);
changeSubject();
new ResizeObserver(redrawEverything).observe(canvas);
