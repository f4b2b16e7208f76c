// Summaries of the whole match: heat maps, and the timeline's shading.

const HEAT_BLUR = 5; // metres
const HEAT_COLOURS = [[60, 20, 120], [170, 40, 120], [240, 100, 60], [252, 190, 70], [255, 250, 200]];
const CARD_COLOURS = { Yellow: "#fff200", Red: "#ff3b30" };

function heatSources(subject, chosen) {
  if (subject === "ball") return [(frame) => ballAt(frame)];
  const inField = (player) => SIDES[sideOf(player)] === subject && !isMarked(player, 0, "GOALIE");
  return EVERYONE
    .filter((player) => (subject === "player" ? player === chosen : inField(player)))
    .map((player) => (frame) => isMarked(player, frame, "STAND") && playerAt(player, frame));
}

// A picture with one pixel a square metre, of where the subject was while play was on.
function heatMap(subject, chosen) {
  const sources = heatSources(subject, chosen);
  if (!sources.length) return null;
  const counts = new Float32Array(VIEW_LENGTH * VIEW_WIDTH);
  match.modes.forEach(([start, mode], index) => {
    if (mode !== "play_on") return;
    for (let frame = start; frame < (match.modes[index + 1]?.[0] ?? match.frames); frame++) {
      for (const place of sources.map((source) => source(frame)).filter(Boolean)) {
        const column = Math.floor(place[0] + VIEW_LENGTH / 2);
        const row = Math.floor(place[1] + VIEW_WIDTH / 2);
        if (column >= 0 && column < VIEW_LENGTH) counts[row * VIEW_LENGTH + column]++;
      }
    }
  });
  return colourHeat(blur(blur(counts, 1), VIEW_LENGTH));
}

// Blurs along rows (a stride of one) or down columns.
function blur(values, stride) {
  return values.map((_, index) => {
    let sum = 0;
    for (let step = -HEAT_BLUR; step <= HEAT_BLUR; step++) {
      const column = (index % VIEW_LENGTH) + (stride === 1 ? step : 0);
      if (column < 0 || column >= VIEW_LENGTH) continue;
      sum += (values[index + step * stride] ?? 0) * Math.exp(-3 * (step / HEAT_BLUR) ** 2);
    }
    return sum;
  });
}

function colourHeat(density) {
  const picture = new ImageData(VIEW_LENGTH, VIEW_WIDTH);
  const peak = Math.max(...density) || 1;
  density.forEach((value, index) => {
    const level = value / peak;
    const along = 0.999 * level * (HEAT_COLOURS.length - 1);
    const [low, high] = HEAT_COLOURS.slice(Math.floor(along));
    const colour = low.map((part, channel) => part + (along % 1) * (high[channel] - part));
    picture.data.set([...colour, 235 * Math.min(1, 3 * level)], 4 * index);
  });
  const canvas = new OffscreenCanvas(VIEW_LENGTH, VIEW_WIDTH);
  canvas.getContext("2d").putImageData(picture, 0, 0);
  return canvas;
}

// Bars rise while the ball is in the right team's half, and hang while it is in the left team's.
function drawTerritory(canvas) {
  const pen = fitCanvas(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  const { clientWidth: width, clientHeight: height } = canvas;
  const spacing = 5;
  const frameAt = (x) => Math.floor((x / width) * LAST_FRAME);
  pen.globalAlpha = 0.5;
  for (let x = 0; x < width; x += spacing) {
    const places = tracks.ballX[0].subarray(frameAt(x), frameAt(x + spacing) + 1);
    const mean = places.reduce((sum, steps) => sum + steps, 0) / places.length;
    pen.fillStyle = COLOURS[mean > 0 ? 0 : 1];
    pen.fillRect(x, height / 2, spacing - 2, (-0.3 * height * mean) / match.stepsPerMetre / HALF_LENGTH);
  }
  pen.globalAlpha = 1;
  const across = (frame) => 5 + ((width - 10) * frame) / LAST_FRAME;
  for (const { frame, side, what } of match.offences) {
    pen.fillStyle = CARD_COLOURS[what.split(" ")[0]] ?? "#0000";
    pen.fillRect(across(frame) - 3, side ? height - 11 : 2, 6, 9);
  }
  for (const { frame, side } of match.goals) {
    arc(pen, across(frame), side ? height - 7 : 7, 4.5);
    fill(pen, COLOURS[side]);
    stroke(pen, INK, 1.5);
  }
}
