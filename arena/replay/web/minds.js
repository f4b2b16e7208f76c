// What our players chose, believed and weighed on seeing a frame, and how that is drawn.

const { minds } = match;
const NO_CHOICE = -1;
const OPTION_COLOURS = ["#ff7a7a", "#7dffb0", "#ffffff", "#d9b3ff", "#ffb066"];

const weighings = new Map(
  accumulate(minds.weighedAt).map((frame, row) => [`${frame} ${tracks.player[0][row]}`, row]),
);

function thoughtOf(name, index, row) {
  const part = (field) => tracks[`${name}.${field}`][index][row];
  return { part, place: ["x", "y"].map((axis) => part(axis) / minds.stepsPerMetre) };
}

function beliefOf(name, index, row) {
  const { part, place } = thoughtOf(name, index, row);
  return { place, age: part("age") };
}

// Null where the log has no beliefs.
function ballBelief(player, frame) {
  const belief = beliefOf("ball", player, frame);
  return belief.age < 0 ? null : { ...belief, lost: belief.age > minds.ballLostAfter };
}

// Null unless the player had the ball.
function weighingOf(player, frame) {
  const row = weighings.get(`${frame} ${player}`);
  if (row === undefined) return null;
  const options = minds.kinds.map((kind, index) => {
    const { part, place } = thoughtOf("options", index, row);
    return {
      kind,
      end: place,
      colour: OPTION_COLOURS[index],
      chance: part("chance"),
      worth: part("worth") / minds.stepsPerGoal,
      receiver: part("receiver"),
      played: index === tracks.played[0][row],
    };
  });
  return {
    options: options.filter(({ chance }) => chance >= 0).sort((a, b) => b.worth - a.worth),
    touches: tracks.touches[0][row],
    players: EVERYONE.map((other) => beliefOf("players", other, row)),
  };
}

// The table's action and its reasons, or null where the table was not consulted.
function choiceOf(player, frame) {
  const legend = minds.legends[sideOf(player)];
  const cell = tracks.cell[player][frame];
  if (!legend || cell === NO_CHOICE) return null;
  // A cell's number is mixed-radix, with the last feature fastest.
  let rest = cell;
  const situation = legend.features.toReversed().map(([name, values]) => {
    const value = rest % values.length;
    rest = Math.floor(rest / values.length);
    return { name, value, words: values[value] };
  });
  const withBall = situation.find(({ name }) => name === "kickable")?.value ?? 0;
  const reasons = situation.reverse().map(({ words }) => words?.[withBall]);
  return { cell, reasons, action: legend.actions[tracks.action[player][frame]] };
}

function drawMind(pen, player, frame) {
  const radius = playerRadius(pen.canvas);
  const [ball, weighing] = [ballBelief(player, frame), weighingOf(player, frame)];
  pen.save();
  weighing?.players.forEach(({ place, age }, other) => {
    if (other === player || age >= minds.playerLostAfter) return;
    pen.globalAlpha = 1 - (0.7 * age) / minds.playerLostAfter;
    const truth = isMarked(other, frame, "STAND") ? playerAt(other, frame) : place;
    drawBelief(pen, place, truth, 1.15 * radius, COLOURS[sideOf(other)]);
  });
  pen.globalAlpha = 1;
  if (ball && !ball.lost) drawBelief(pen, ball.place, ballAt(frame), 0.8 * radius, "#fff");
  for (const option of weighing?.options ?? []) drawOption(pen, ball?.place, option, radius);
  pen.restore();
}

function drawBelief(pen, place, truth, radius, colour) {
  const width = 0.13 * playerRadius(pen.canvas);
  pen.setLineDash([3 * width, 2 * width]);
  arc(pen, ...place, radius);
  stroke(pen, colour, width);
  pen.setLineDash([]);
  line(pen, place, truth);
  stroke(pen, colour, 0.6 * width);
}

function drawOption(pen, start, { end, colour, played }, radius) {
  if (!start) return;
  const width = (played ? 0.36 : 0.17) * radius;
  const heading = Math.atan2(end[1] - start[1], end[0] - start[0]);
  pen.setLineDash(played ? [] : [3 * width, 2 * width]);
  line(pen, start, end);
  stroke(pen, colour, width);
  pen.beginPath();
  for (const corner of [0, TURN / 3, -TURN / 3]) {
    const size = 0.3 * radius + 1.2 * width;
    pen.lineTo(end[0] + size * Math.cos(heading + corner), end[1] + size * Math.sin(heading + corner));
  }
  fill(pen, colour);
}
