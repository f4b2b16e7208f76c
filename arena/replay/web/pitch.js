// Drawing the pitch and everything on it. Coordinates are metres from the centre spot.

const VIEW_LENGTH = 115;
const VIEW_WIDTH = 76;
const GOAL = { width: 14.02, depth: 2.4 };
const PENALTY_SPOT_X = HALF_LENGTH - 11;
const TRAIL_FRAMES = 14;
const CONE_LENGTH = 45;
const TURN = 2 * Math.PI;
const INK = "#10181f";

const radians = (degrees) => (degrees * TURN) / 360;

// Gives a canvas one pixel for each of the screen's, and returns its context.
function fitCanvas(canvas, like = canvas) {
  canvas.width = Math.max(1, Math.round(like.clientWidth * devicePixelRatio));
  canvas.height = Math.max(1, Math.round(like.clientHeight * devicePixelRatio));
  return canvas.getContext("2d");
}

function useMetres(pen) {
  const { width, height } = pen.canvas;
  pen.setTransform(width / VIEW_LENGTH, 0, 0, height / VIEW_WIDTH, width / 2, height / 2);
}

function arc(pen, x, y, radius, from = 0, to = TURN) {
  pen.beginPath();
  pen.arc(x, y, radius, from, to);
}

function line(pen, from, to) {
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
}

function fill(pen, style) {
  pen.fillStyle = style;
  pen.fill();
}

function stroke(pen, style, width) {
  pen.strokeStyle = style;
  pen.lineWidth = width;
  pen.stroke();
}

function drawGround(pen, heat) {
  const everything = [-VIEW_LENGTH / 2, -VIEW_WIDTH / 2, VIEW_LENGTH, VIEW_WIDTH];
  pen.fillStyle = "#1b5e3c";
  pen.fillRect(...everything);
  const stripe = HALF_LENGTH / 7;
  for (let index = 0; index < 14; index++) {
    pen.fillStyle = index % 2 ? "#23734a" : "#206b45";
    pen.fillRect(index * stripe - HALF_LENGTH, -HALF_WIDTH, stripe, 2 * HALF_WIDTH);
  }
  if (heat) {
    pen.fillStyle = "#06120cb0";
    pen.fillRect(...everything);
    pen.imageSmoothingQuality = "high";
    pen.drawImage(heat, ...everything);
  }
  pen.strokeStyle = pen.fillStyle = "#b9d8c6";
  pen.lineWidth = Math.max(0.2, VIEW_LENGTH / pen.canvas.width);
  for (const direction of [1, -1]) {
    pen.save();
    pen.scale(direction, 1);
    drawHalf(pen);
    pen.restore();
  }
}

function drawHalf(pen) {
  const { CENTRE_CIRCLE, PENALTY_AREA_X, PENALTY_AREA_Y, GOAL_AREA_X, GOAL_AREA_Y } = match.pitch;
  for (const [x, y] of [[0, HALF_WIDTH], [PENALTY_AREA_X, PENALTY_AREA_Y], [GOAL_AREA_X, GOAL_AREA_Y]]) {
    pen.strokeRect(x, -y, HALF_LENGTH - x, 2 * y);
  }
  const opening = Math.acos((PENALTY_SPOT_X - PENALTY_AREA_X) / CENTRE_CIRCLE);
  for (const shape of [
    [0, 0, CENTRE_CIRCLE, -TURN / 4, TURN / 4],
    [PENALTY_SPOT_X, 0, CENTRE_CIRCLE, TURN / 2 - opening, TURN / 2 + opening],
    [HALF_LENGTH, -HALF_WIDTH, 1, TURN / 4, TURN / 2],
    [HALF_LENGTH, HALF_WIDTH, 1, TURN / 2, (3 * TURN) / 4],
  ]) {
    arc(pen, ...shape);
    pen.stroke();
  }
  for (const x of [0, PENALTY_SPOT_X]) {
    arc(pen, x, 0, 0.3);
    pen.fill();
  }
  pen.beginPath();
  pen.rect(HALF_LENGTH, -GOAL.width / 2, GOAL.depth, GOAL.width);
  fill(pen, "#ffffff26");
  stroke(pen, "#fff", 1.4 * pen.lineWidth);
}

// Players are drawn larger than life, and larger still on a small screen.
const playerRadius = (canvas) => Math.max(1.2, (6.5 * VIEW_LENGTH) / canvas.clientWidth);

function drawPlay(pen, moment, chosen) {
  const frame = Math.floor(moment);
  const radius = playerRadius(pen.canvas);
  if (chosen >= 0 && isMarked(chosen, frame, "STAND")) drawCone(pen, chosen, moment, radius);
  drawTrail(pen, moment, radius);
  const chosenLast = EVERYONE.toSorted((a, b) => (a === chosen) - (b === chosen));
  for (const player of chosenLast) {
    if (isMarked(player, frame, "STAND")) drawPlayer(pen, player, moment, radius);
  }
  arc(pen, ...ballAt(moment), 0.5 * radius);
  fill(pen, "#fff");
  stroke(pen, INK, 0.14 * radius);
}

function drawCone(pen, player, moment, radius) {
  const frame = Math.floor(moment);
  const [x, y] = playerAt(player, moment);
  const face = radians(tracks.body[player][frame] + tracks.neck[player][frame]);
  const spread = radians(tracks.view[player][frame]) / 2;
  const light = pen.createRadialGradient(x, y, 0, x, y, CONE_LENGTH);
  light.addColorStop(0, "#ffffff60");
  light.addColorStop(1, "#ffffff00");
  arc(pen, x, y, CONE_LENGTH, face - spread, face + spread);
  pen.lineTo(x, y);
  fill(pen, light);
  arc(pen, x, y, 1.75 * radius);
  stroke(pen, "#fff", 0.16 * radius);
}

function drawTrail(pen, moment, radius) {
  let head = ballAt(moment);
  for (let age = 1; age <= Math.min(TRAIL_FRAMES, moment); age++) {
    const tail = ballAt(moment - age);
    if (Math.hypot(head[0] - tail[0], head[1] - tail[1]) > LONGEST_STEP) return;
    const strength = 1 - age / (TRAIL_FRAMES + 1);
    line(pen, head, tail);
    stroke(pen, `rgb(255 255 255 / ${0.6 * strength})`, 0.5 * radius * strength);
    head = tail;
  }
}

function drawPlayer(pen, player, moment, radius) {
  const frame = Math.floor(moment);
  const colour = COLOURS[sideOf(player)];
  const [shirt, print] = isMarked(player, frame, "GOALIE") ? [INK, colour] : [colour, INK];
  pen.save();
  pen.translate(...playerAt(player, moment));
  // A hundredth of the radius: browsers draw tiny fonts badly, however far they are enlarged.
  pen.scale(radius / 100, radius / 100);
  if (isMarked(player, frame, "KICK")) {
    arc(pen, 0, 0, 170);
    fill(pen, "#ffffff50");
  }
  if (isMarked(player, frame, "TACKLE")) pen.globalAlpha = 0.6;
  const body = radians(tracks.body[player][frame]);
  arc(pen, 0, 0, 100, body + 0.75, body - 0.75 + TURN);
  pen.lineTo(140 * Math.cos(body), 140 * Math.sin(body));
  pen.closePath();
  fill(pen, shirt);
  stroke(pen, print, 12);
  pen.font = "700 112px system-ui, sans-serif";
  pen.textAlign = "center";
  pen.fillStyle = print;
  pen.fillText((player % TEAM_SIZE) + 1, 0, 40, 150);
  if (isMarked(player, frame, "YELLOW_CARD")) {
    pen.fillStyle = "#fff200";
    pen.fillRect(70, -170, 60, 85);
  }
  pen.restore();
}

function playerNear(canvas, event, moment) {
  const x = (event.offsetX / canvas.clientWidth - 0.5) * VIEW_LENGTH;
  const y = (event.offsetY / canvas.clientHeight - 0.5) * VIEW_WIDTH;
  let nearest = -1;
  let least = 3 * playerRadius(canvas);
  for (let player = 0; player < PLAYERS; player++) {
    const [px, py] = playerAt(player, moment);
    const distance = Math.hypot(px - x, py - y);
    if (distance < least && isMarked(player, Math.floor(moment), "STAND")) {
      [nearest, least] = [player, distance];
    }
  }
  return nearest;
}
