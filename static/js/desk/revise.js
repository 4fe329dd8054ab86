import { request } from "./api.js";
import { openPair } from "./composer.js";
import { keep, kept, newKey } from "./drafts.js";
import { config } from "./frame.js";

const { id, revision, task, wording } = config.question;
const name = `${id}.${revision}`;
const keys = {};

async function submit({ key, warnings, ...changed }) {
  // A key for each wording: after a lost reply, further edits must not pass for a repeat.
  key = keys[JSON.stringify(changed)] ??= newKey();
  await request(`/api/questions/${id}/revision/`, { ...changed, key, warnings });
  keep(`revise:${name}`, null);
  location.assign(`/studies/${config.study}/`);
}

const check = task && `/api/tasks/${task}/check/`;
openPair(config.pair, { name: `revise:${name}`, check, question: id, submit }, kept("revise:").get(name) ?? wording);
