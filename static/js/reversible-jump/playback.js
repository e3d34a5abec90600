// A chain that the server has run, played frame by frame.

import { $ } from "../shared/dom.js";
import { awaits } from "../shared/frame.js";
import { Player } from "../shared/player.js";
import { onRender, whenChanged } from "../shared/render.js";
import { Resource } from "../shared/resource.js";
import { onState } from "../shared/state.js";

/** `draw` gets the result and the frame on show. `stage` holds the player and a status line. */
export function playChain({ path, settings, setting, stage, draw }) {
  const chain = new Resource(path);
  const player = new Player($(".player", $(stage)), {
    setting,
    interval: 130,
    frames: () => chain.value?.frames.length ?? 0,
  });
  onState(() => chain.want(settings()));
  awaits(stage, chain);
  // A screen reader hears the frame on which playback stops, not every one.
  onRender(() => $(".result", $(stage)).setAttribute("aria-live", player.playing ? "off" : "polite"));
  whenChanged(
    () => [chain.value, chain.value?.frames[player.frame - 1]],
    (result, frame) => draw(result, frame, chain.settings),
    $(stage),
  );
}
