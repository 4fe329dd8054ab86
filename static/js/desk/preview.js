import { load, openPair } from "./composer.js";
import { config, say } from "./frame.js";

function submit() {
  load(null);
  say("A writer’s question would be saved now. A preview saves nothing.", "success");
}

openPair(config.pair, { check: `/api/studies/${config.study}/preview/${config.pair.pair}/check/`, submit });
