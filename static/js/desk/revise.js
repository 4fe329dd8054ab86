import { request } from "./api.js";
import { openPair } from "./composer.js";
import { keep, kept } from "./drafts.js";
import { config } from "./frame.js";

const { id, revision, task, wording } = config.question;
const name = `${id}.${revision}`;

async function submit(question) {
  await request(`/api/questions/${id}/revision/`, question);
  keep(`revise:${name}`, null);
  location.assign(`/studies/${config.study}/`);
}

const check = task && `/api/tasks/${task}/check/`;
openPair(config.pair, { name: `revise:${name}`, check, question: id, submit }, kept("revise:").get(name) ?? wording);
