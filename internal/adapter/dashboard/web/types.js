// The operations' results, as far as the page reads them. Each plugin's api package has them whole.

/**
 * @typedef {{command: string, exit_code: number, duration_ms: number, output: string, timed_out?: boolean}} Receipt
 *
 * @typedef {object} Memory
 * @property {string} id
 * @property {string} text
 * @property {string} time
 * @property {string} type
 * @property {string[]} tags
 * @property {string} privacy
 * @property {string} tier
 * @property {string} status
 * @property {boolean} important
 * @property {boolean} [unconfirmed]
 * @property {boolean} [withheld]
 * @property {string} [by] Who said it, if not the owner.
 * @property {string} [speaker]
 * @property {string} [file]
 * @property {number} [score]
 * @property {{words: {text: string, memories: number}[], boosts: string[], meaning?: number}} [why]
 * @typedef {{kind: string, via?: string}} Link
 * @typedef {{also_in?: string[], failures?: string[], unread?: string[]}} Leftovers
 * @typedef {{nodes: Memory[], edges: (Link & {from: string, to: string})[]}} Network
 * @typedef {{events: {time: string, action: string, origin: string, before?: string}[], versions?: Memory[]}} History
 *
 * @typedef {{iteration: number, result: string, metric: number | null, summary?: string, unconfirmed?: boolean, files?: string[], added: number, removed: number, time: string, receipt?: Receipt}} Attempt
 * @typedef {object} Run
 * @property {string} id
 * @property {string} status
 * @property {string} goal
 * @property {string} verify
 * @property {string} started_at
 * @property {string} [metric]
 * @property {number | null} baseline
 * @property {number | null} best
 * @property {number} [noise]
 * @property {number} iteration
 * @property {number} successes
 * @property {number} verify_runs
 * @property {number} seconds
 * @property {object} [imported]
 * @property {{max_iterations: number}} settings
 * @property {Attempt[]} history
 * @typedef {Run & {wording: {standing: string, judging: string, remarks: string[], reasons: string[]}}} Summary
 *
 * @typedef {{job: string, status: string, reason?: string, time: string, receipt: Receipt, check?: Receipt}} Ran
 * @typedef {{name: string, source: string, schedule: string, state: string, reason?: string, next_run: string | null, runs: number, success_rate: number | null}} Job
 * @typedef {{jobs: Job[], model_calls_today: number, daily_model_calls: number, polls_ended: number, open_proposals: number, problems?: string[]}} Heartbeat
 * @typedef {{id: string, kind: string, title: string, evidence?: string, source?: string, script?: string, time: string}} Proposal
 *
 * @typedef {{id: string, timestamp: string, task?: string, outcome?: string, attempt?: {command: string}, result?: {error: string, fix: string}, tags: string[] | null, lesson: string, count: number, helped: number, failed: number}} Note
 *
 * @typedef {object} Task
 * @property {string} id
 * @property {string} title
 * @property {string} status
 * @property {boolean} verified
 * @property {string[]} [after]
 * @property {string} [awaits_approval]
 * @property {string} [check]
 * @property {boolean} [models_check]
 * @property {string} [message]
 * @property {{time: string, script?: string, receipt?: Receipt, check?: Receipt, failure?: string, reflection?: string, said?: string}[]} [attempts]
 * @property {Task[]} [children]
 *
 * @typedef {{mood: string, energy: number, connection: number, stress: number, xp: number, level: number}} Emotion
 * @typedef {Emotion & {time: string, event: string}} Moment
 * @typedef {{check: string, severity: string, message: string, hint?: string}} Finding
 * @typedef {{id: string, enabled: boolean, version?: string, external?: boolean}} Plugin
 */

/**
 * @typedef {{
 *   "doctor": {ok: boolean, findings: Finding[]},
 *   "plugins.list": {plugins: Plugin[]},
 *   "memory.browse": {total: number, results: Memory[]},
 *   "memory.related": {results: (Memory & {links?: Link[]})[]},
 *   "memory.graph": Network,
 *   "memory.history": History,
 *   "memory.correct": Memory & Leftovers & {note?: string},
 *   "memory.share": Memory & Leftovers & {note?: string},
 *   "memory.forget": Leftovers & {forgotten: string[]},
 *   "loop.list": {runs: Run[]},
 *   "loop.summary": Summary,
 *   "loop.show": Attempt & {diff: string},
 *   "loop.report": {id: string, html: string},
 *   "loop.stop": Run,
 *   "heartbeat.status": Heartbeat,
 *   "heartbeat.history": {ran: Ran[]},
 *   "heartbeat.proposals": {proposals: Proposal[], more?: number},
 *   "heartbeat.accept": {message: string},
 *   "heartbeat.dismiss": {message: string},
 *   "notes.stats": {total: number, success: number, failure: number, partial: number, lessons: number, retired: number, problems: string[]},
 *   "notes.search": {results: Note[]},
 *   "notes.lessons": {results: Note[]},
 *   "notes.forget": {still_in: string},
 *   "task.list": {tasks: Task[]},
 *   "task.show": Task,
 *   "persona.state": (Emotion | {mood?: undefined}) & {history: Moment[]},
 * }} Results
 */

export {};
