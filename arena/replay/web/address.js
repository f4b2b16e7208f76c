// The address keeps the moment, as in #cycle=1021&player=left-7&heat=ball.

const ADDRESS_GAP = 350; // milliseconds; browsers refuse to change the address much more often
const address = { writtenAt: -ADDRESS_GAP, timer: null };

const playerCode = (player) => `${SIDES[sideOf(player)]}-${numberOf(player)}`;

// Anything missing or not understood is as at the start.
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [cycle, stopped] = ["cycle", "stopped"].map((name) => parseInt(given.get(name)) || 0);
  const first = times.findIndex((time) => time >= cycle);
  const heats = [...element("heat").options].map((option) => option.value);
  return {
    frame: first < 0 ? LAST_FRAME : first + stopped,
    player: EVERYONE.findIndex((player) => playerCode(player) === given.get("player")),
    heat: heats.find((heat) => heat === given.get("heat")) ?? "none",
  };
}

function writeAddress({ frame, player, heat }) {
  const parts = new URLSearchParams({ cycle: times[frame] });
  const stopped = frame - times.indexOf(times[frame]); // frames share a time while the clock stands
  if (stopped) parts.set("stopped", stopped);
  if (player >= 0) parts.set("player", playerCode(player));
  if (heat !== "none") parts.set("heat", heat);
  clearTimeout(address.timer);
  address.timer = setTimeout(() => {
    address.writtenAt = performance.now();
    history.replaceState(null, "", `#${parts}`);
  }, address.writtenAt + ADDRESS_GAP - performance.now());
}
