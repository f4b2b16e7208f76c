// The words around the pitch. Everything from the log is set as text, never as markup.

const LONGEST_FLIGHT = 6 * CYCLES_PER_SECOND; // after which nobody is said to have taken a kick

function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const capital = (text) => text.replace(/^./, (first) => first.toUpperCase());
const numberOf = (player) => (player % TEAM_SIZE) + 1;
const inSeconds = (cycles) => `${(cycles / CYCLES_PER_SECOND).toFixed(1)} s`;

function clockAt(frame) {
  const seconds = Math.floor(times[frame] / CYCLES_PER_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function showStatus(frame) {
  const [, mode, letter] = modeAt(frame).match(/^(.*?)(?:_([lr]))?$/);
  const side = ["l", "r"].indexOf(letter);
  const team = letter ? ` · ${match.names[side]}` : "";
  element("mode").textContent = capital(mode.replaceAll("_", " ")) + team;
  element("mode").className = SIDES[side] ?? "";
  element("score").textContent = scoreAt(frame).join(" – ");
  element("clock").textContent = clockAt(frame);
  element("cycle").textContent = `cycle ${times[frame]}`;
}

function optionName({ kind, receiver }) {
  if (kind === "hold") return "shield the ball";
  return receiver < 0 ? kind : `${kind} to ${numberOf(receiver)}`;
}

function headline(player, frame, choice, weighing) {
  const played = weighing?.options.find((option) => option.played);
  if (played) {
    if (weighing.touches === 2) return `Tee up a ${optionName(played)}`;
    if (weighing.touches === 0 && played.kind === "dribble") return "Run with the ball";
    return capital(optionName(played));
  }
  if (choice) return choice.action;
  if (isMarked(player, frame, "KICK")) return "Kick";
  if (!minds.legends[sideOf(player)]) return "";
  if (isMarked(player, frame, "GOALIE")) return "Keep goal";
  return modeAt(frame) === "play_on" ? "Follow the restart's rules" : "Get ready for the restart";
}

function outcomeOfKick(player, frame) {
  for (let later = frame + 1; later <= Math.min(frame + LONGEST_FLIGHT, LAST_FRAME); later++) {
    const goal = match.goals.find((each) => each.frame === later);
    if (goal) return `It ends in a goal for ${match.names[goal.side]}.`;
    if (later > frame + 1 && modeAt(later) !== "play_on") return "Play is stopped before the next kick.";
    const next = kickerAt(later);
    if (next === undefined) continue;
    const who = sideOf(next) === sideOf(player) ? "mate" : "rival";
    const by = next === player ? "mine" : `by ${who} ${numberOf(next)}`;
    return `The next kick is ${by}, ${inSeconds(later - frame)} later.`;
  }
  return "";
}

function ballInWords({ place, age, lost }, frame) {
  if (lost) return "I have lost sight of the ball.";
  const [x, y] = ballAt(frame);
  const seen = age ? `I saw the ball ${inSeconds(age)} ago` : "I see the ball";
  const error = Math.hypot(x - place[0], y - place[1]).toFixed(1);
  return `${seen}, and believe it to be ${error > 0.1 ? `${error} m from ` : ""}where it is.`;
}

function optionRow(option) {
  const row = make("tr", "", option.played ? "played" : "");
  row.style.setProperty("--option", option.colour);
  const cells = [capital(optionName(option)), `${option.chance}%`, option.worth.toFixed(3)];
  row.append(...cells.map((text) => make("td", text)));
  return row;
}

// The text of each of the panel's parts, by its id.
function describePlayer(player, frame) {
  if (player < 0) return {};
  if (!isMarked(player, frame, "STAND")) {
    return { action: isMarked(player, frame, "RED_CARD") ? "Sent off" : "Absent" };
  }
  const [choice, weighing] = [choiceOf(player, frame), weighingOf(player, frame)];
  const ball = ballBelief(player, frame);
  const facts = [`Stamina ${tracks.stamina[player][frame]}`, `view ${tracks.view[player][frame]}°`];
  return {
    action: headline(player, frame, choice, weighing),
    outcome: isMarked(player, frame, "KICK") && outcomeOfKick(player, frame),
    rule: choice && `My table says “${choice.action}”, because:`,
    reasons: choice?.reasons.map((reason) => make("li", reason)),
    options: weighing?.options.map(optionRow),
    belief: ball && ballInWords(ball, frame),
    facts: [...facts, ...(choice ? [`cell ${choice.cell}`] : [])].join(" · "),
  };
}

function showPlayer(player, frame) {
  const parts = describePlayer(player, frame);
  for (const part of document.querySelectorAll("#player [data-part]")) {
    part.replaceChildren(...[parts[part.id] || []].flat());
  }
  element("hint").hidden = player >= 0;
  element("player").className = SIDES[sideOf(player)] ?? "";
}

function listMoments(id, moments, label, watch) {
  for (const moment of moments) {
    const button = make("button", ` ${clockAt(moment.frame)}`, SIDES[moment.side]);
    button.prepend(make("b", label(moment)));
    button.title = match.names[moment.side];
    button.addEventListener("click", () => watch(moment));
    element(id).append(button);
  }
}
