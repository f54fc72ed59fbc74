// Brings to life the body of a page, in its own file or inside the studio.

import { Replay } from "#page/replay";
import { list } from "#shared/listing";

/**
 * @param {HTMLElement} root
 * @returns {Replay | undefined} For the caller to pass keys to.
 */
export function mount(root) {
  for (const listing of root.querySelectorAll("div.listing")) {
    if (listing instanceof HTMLElement)
      list(listing, listing.textContent.trimEnd(), listing.dataset.labels?.split(" "));
  }
  const replay = root.querySelector(".replay");
  return replay instanceof HTMLElement ? new Replay(replay) : undefined;
}
