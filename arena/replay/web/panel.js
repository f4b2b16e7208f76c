// The words around the pitch. Everything from the log is set as text, never as markup.

const NO_CHOICE = -1;

function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const inWords = (name) => name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

function clockAt(frame) {
  const seconds = Math.floor(times[frame] / CYCLES_PER_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function showStatus(frame) {
  const [, mode, letter] = modeAt(frame).match(/^(.*?)(?:_([lr]))?$/);
  const side = ["l", "r"].indexOf(letter);
  element("mode").textContent = inWords(mode) + (letter ? ` · ${match.names[side]}` : "");
  element("mode").className = SIDES[side] ?? "";
  element("score").textContent = scoreAt(frame).join(" – ");
  element("clock").textContent = clockAt(frame);
  element("cycle").textContent = `cycle ${times[frame]}`;
}

// A cell's number is mixed-radix, with the last feature fastest.
function situationOf(features, cell) {
  let rest = cell;
  const digits = features.toReversed().map(([name, values]) => {
    const value = values[rest % values.length];
    rest = Math.floor(rest / values.length);
    return [inWords(name), cell === NO_CHOICE ? "–" : value];
  });
  return digits.reverse();
}

function describePlayer(player, frame) {
  if (!isMarked(player, frame, "STAND")) {
    return { action: isMarked(player, frame, "RED_CARD") ? "Sent off" : "Absent", facts: [] };
  }
  const facts = [
    ["Stamina", tracks.stamina[player][frame]],
    ["View width", `${tracks.view[player][frame]}°`],
  ];
  const legend = match.legends[sideOf(player)];
  if (!legend) return { action: "", facts };
  if (isMarked(player, frame, "GOALIE")) return { action: "Keeping goal", facts };
  const cell = tracks.cell[player][frame];
  facts.unshift(...situationOf(legend.features, cell), ["Cell", cell === NO_CHOICE ? "–" : cell]);
  const action = cell === NO_CHOICE ? undefined : legend.actions[tracks.action[player][frame]];
  return { action: action ? inWords(action) : "Table not consulted", facts };
}

function showPlayer(player, frame) {
  const { action, facts } = player < 0 ? { action: "", facts: [] } : describePlayer(player, frame);
  element("hint").hidden = player >= 0;
  element("action").parentElement.className = SIDES[sideOf(player)] ?? "";
  element("action").textContent = action;
  element("facts").replaceChildren(
    ...facts.flatMap(([name, value]) => [make("dt", name), make("dd", value)]),
  );
}

function listGoals(watch) {
  for (const goal of match.goals) {
    const button = make("button", ` ${clockAt(goal.frame)}`, SIDES[goal.side]);
    button.prepend(make("b", scoreAt(goal.frame).join("–")));
    button.title = match.names[goal.side];
    button.addEventListener("click", () => watch(goal));
    element("goals").append(button);
  }
}
