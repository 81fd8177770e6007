/** A listener's visit, from consent to completion code. */

import { arrive } from "./arrival.js";
import { Clips } from "./clips.js";
import { config } from "./config.js";
import { halt, showEnding } from "./ending.js";
import { offerWaysOut, withdrawOnly } from "./footer.js";
import { recall, remember, startAfresh } from "./memory.js";
import { Outbox, UnknownVisit } from "./outbox.js";
import { pressed, show, showProgress, waitFor } from "./screen.js";
import { runStages } from "./stages.js";
import { runFeedback, runTrial } from "./trial.js";

/** @typedef {Record<string, import("./trial.js").Task & {result?: (entry: any) => Node}>} Tasks */

async function takePart() {
  const wasHereBefore = Boolean(recall().token);
  const token = await arrive();
  if (!token) return;
  const clips = new Clips(token);
  const outbox = new Outbox(token, (visit) => clips.prefetch(visit));
  yieldToNewerTab(token);
  addEventListener("beforeunload", (event) => outbox.holdsAnswers && event.preventDefault());
  // They may be about to carry on with another device.
  addEventListener("blur", () => outbox.drained());
  document.querySelector("footer")?.addEventListener("click", () => outbox.drained());
  const tasks = await loadTasks();
  await waitFor(outbox.open());
  // After a personal link, the plain one must lead to the same visit.
  if (!recall().token) remember({ token });

  if (config.is_lab && wasHereBefore) {
    const part = show("same-listener");
    if ((await pressed(part("same"), part("new"))) === part("new")) return startAfresh();
  }
  offerWaysOut(outbox, () => finish(outbox.visit, tasks));
  if (outbox.visit.stage === "trials" || outbox.visit.feedback) await pressed(show("resume")("next"));
  await runStages(outbox);
  await runTrials(tasks, { outbox, clips });
  finish(outbox.visit, tasks);
}

/** @returns {Promise<Tasks>} */
async function loadTasks() {
  const load = async (/** @type {string} */ name) => [name, await import(`./tasks/${name}.js`)];
  return Object.fromEntries(await Promise.all((config.tasks ?? []).map(load)));
}

/**
 * Returns only when the server has acknowledged every answer.
 * @param {Tasks} tasks
 * @param {import("./trial.js").Session} session
 */
async function runTrials(tasks, session) {
  const { outbox } = session;
  let feedbackSeen = 0;
  for (;;) {
    const { feedback, trials, total } = outbox.visit;
    const trial = trials.find(({ number }) => number === outbox.nextTrial);
    if (feedback && feedback.number > feedbackSeen) {
      showProgress(feedback.number, total);
      await runFeedback(feedback, session);
      feedbackSeen = feedback.number;
    } else if (trial) {
      showProgress(trial.number, total);
      await runTrial(trial, tasks[trial.task], session);
      if (trial.feedback) await waitFor(outbox.drained());
    } else if (outbox.isEmpty) {
      return;
    } else {
      await waitFor(outbox.drained());
    }
  }
}

/**
 * @param {import("./outbox.js").Visit} visit
 * @param {Tasks} tasks
 */
function finish(visit, tasks) {
  const results = (visit.results ?? []).flatMap((entry) => tasks[entry.task].result?.(entry) ?? []);
  const debrief = showEnding(visit.stage, visit.way_out, results)("debrief");
  // The server has rendered and sanitised the researcher's Markdown.
  if (debrief) debrief.innerHTML = visit.debrief;
  withdrawOnly(visit.stage);
}

/**
 * Two live tabs would each offer the clip that may be heard only once.
 * @param {string} token
 */
function yieldToNewerTab(token) {
  const channel = new BroadcastChannel(token);
  channel.onmessage = () => halt("other-tab");
  channel.postMessage("opened");
}

// Back and Forward may restore a page from memory, whose idea of the visit is out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("hashchange", () => location.reload());
addEventListener("unhandledrejection", ({ reason }) => {
  if (reason instanceof UnknownVisit) {
    if (!location.hash) remember({});
    history.replaceState(null, "", location.pathname + location.search);
  }
  halt(reason?.name === "SecurityError" ? "storage-blocked" : "broken");
});
takePart();
