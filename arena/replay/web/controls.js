// Playback: the one piece of state, and the buttons and keys that change it.

const BUILD_UP = 50; // frames shown before a goal
const LONG_STEP = 5 * CYCLES_PER_SECOND;

const canvas = element("pitch");
const ground = document.createElement("canvas");
// `awaited` is the goal or offence whose build-up is showing, and `tabbing` whether the keyboard,
// not the pointer, last moved the focus.
const view = { moment: 0, playing: false, lastTick: 0, heat: null, described: "", awaited: null, tabbing: false };

const chosen = () => Number(element("chosen").value);

function render() {
  const pen = canvas.getContext("2d");
  pen.resetTransform();
  pen.drawImage(ground, 0, 0);
  useMetres(pen);
  const frame = Math.floor(view.moment);
  if (chosen() >= 0 && isMarked(chosen(), frame, "STAND")) drawMind(pen, chosen(), frame);
  drawPlay(pen, view.moment, chosen());
  const shown = { frame, player: chosen(), heat: element("heat").value };
  if (view.described === JSON.stringify(shown)) return;
  view.described = JSON.stringify(shown);
  element("scrub").value = frame;
  showStatus(frame);
  // During play the panel only grows, so that the buttons under it hold still.
  element("player").style.minHeight = view.playing ? `${element("player").offsetHeight}px` : "";
  showPlayer(chosen(), frame);
  writeAddress(shown);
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
  element("heat-key").hidden = !view.heat;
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

function jump(frame) {
  view.awaited = null;
  seek(frame);
}

function step(frames) {
  setPlaying(false);
  jump(Math.floor(view.moment) + frames);
}

function watch(moment) {
  if (!moment) return;
  seek(moment.frame - BUILD_UP);
  view.awaited = moment;
  setPlaying(true);
}

const nextGoal = () =>
  watch(match.goals.find((goal) => goal.frame > view.moment && goal !== view.awaited));
const previousGoal = () => watch(match.goals.findLast((goal) => goal.frame < view.moment));

// Stops at the next kick in that direction, and chooses the kicker.
function findKick(direction) {
  const now = Math.floor(view.moment);
  for (let frame = now + direction; frame >= 0 && frame <= LAST_FRAME; frame += direction) {
    if (kickerAt(frame) === undefined) continue;
    step(frame - now);
    return choose(kickerAt(frame));
  }
}

function followAddress() {
  const { frame, player, heat } = readAddress();
  element("heat").value = heat;
  choose(player);
  step(frame - Math.floor(view.moment));
}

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
  ["k", (shift) => findKick(shift ? -1 : 1)],
  ["h", nextHeatMap],
  ["escape", () => choose(-1)],
]);

// Only someone who tabbed to a control means to work it with the keys.
function isForControl({ key, target }) {
  if (!view.tabbing) return false;
  return target.matches("select") ? /^( |Arrow)/.test(key) : key === " " && target.matches("button, summary");
}

addEventListener("pointerdown", () => (view.tabbing = false));
addEventListener("keydown", (event) => {
  view.tabbing ||= event.key === "Tab";
  const act = KEYS.get(event.key.toLowerCase());
  if (!act || isForControl(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!view.tabbing) event.target.blur();
  event.preventDefault();
  act(event.shiftKey);
});
addEventListener("hashchange", followAddress);
canvas.addEventListener("click", (event) => choose(playerNear(canvas, event, view.moment)));
canvas.addEventListener("pointermove", (event) => {
  canvas.style.cursor = playerNear(canvas, event, view.moment) < 0 ? "" : "pointer";
});
for (const [id, act] of Object.entries({
  play: () => setPlaying(!view.playing),
  "step-back": () => step(-1),
  "step-on": () => step(1),
  "previous-goal": previousGoal,
  "next-goal": nextGoal,
  "previous-kick": () => findKick(-1),
  "next-kick": () => findKick(1),
})) {
  element(id).addEventListener("click", act);
}
element("scrub").addEventListener("input", (event) => jump(event.target.valueAsNumber));
element("heat").addEventListener("change", changeSubject);
element("chosen").addEventListener("change", changeSubject);

element("next-goal").disabled = element("previous-goal").disabled = !match.goals.length;
element("heat-scale").style.background = `linear-gradient(90deg, ${HEAT_COLOURS.map((it) => `rgb(${it})`)})`;
listMoments("goals", match.goals, (goal) => scoreAt(goal.frame).join("–"), watch);
listMoments("offences", match.offences, (offence) => offence.what, watch);
followAddress();
new ResizeObserver(redrawEverything).observe(canvas);
