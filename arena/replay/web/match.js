// The match: unpacks the page's data, and answers what stood where at any moment.

const element = (id) => document.getElementById(id);
const match = JSON.parse(element("match").textContent);
const { HALF_LENGTH, HALF_WIDTH, TEAM_SIZE, PLAYERS } = match.pitch;
const SIDES = ["left", "right"];
const EVERYONE = [...Array(PLAYERS).keys()];
const LAST_FRAME = match.frames - 1;
const CYCLES_PER_SECOND = 10;
const LONGEST_STEP = 3.5; // metres; anything farther was moved by the referee

const COLOURS = SIDES.map((side) => getComputedStyle(document.body).getPropertyValue(`--${side}`));

function accumulate(changes) {
  for (let index = 1; index < changes.length; index++) changes[index] += changes[index - 1];
  return changes;
}

// tracks.x[player][frame], tracks.ballX[0][frame], and so on.
async function unpackTracks() {
  const text = atob(match.packed);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const changes = new Int16Array(await new Response(stream).arrayBuffer());
  let start = 0;
  const nextRow = (columns) => accumulate(changes.subarray(start, (start += columns)));
  return Object.fromEntries(
    match.tracks.map(([name, length, columns]) => [name, Array.from({ length }, () => nextRow(columns))]),
  );
}

const tracks = await unpackTracks();
const times = accumulate(match.times);

const sideOf = (player) => Math.floor(player / TEAM_SIZE);
const isMarked = (player, frame, mark) => (tracks.marks[player][frame] & match.marks[mark]) !== 0;
const kickerAt = (frame) => EVERYONE.find((player) => isMarked(player, frame, "KICK"));
const modeAt = (frame) => match.modes.findLast(([start]) => start <= frame)[1];

function scoreAt(frame) {
  const score = [...match.startingScore];
  for (const goal of match.goals) if (goal.frame <= frame) score[goal.side]++;
  return score;
}

// A moment is a frame number with a fraction, so that motion is smooth at any speed.
function placeAt(xs, ys, moment) {
  const frame = Math.floor(moment);
  const next = Math.min(frame + 1, LAST_FRAME);
  const dx = xs[next] - xs[frame];
  const dy = ys[next] - ys[frame];
  const part = Math.hypot(dx, dy) > LONGEST_STEP * match.stepsPerMetre ? 0 : moment - frame;
  return [xs[frame] + part * dx, ys[frame] + part * dy].map((steps) => steps / match.stepsPerMetre);
}

const ballAt = (moment) => placeAt(tracks.ballX[0], tracks.ballY[0], moment);
const playerAt = (player, moment) => placeAt(tracks.x[player], tracks.y[player], moment);
