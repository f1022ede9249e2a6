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
 * @property {string} origin
 * @property {boolean} important
 * @property {boolean} [unconfirmed]
 * @property {boolean} [withheld]
 * @property {string} [by] Who said it, if not the owner.
 * @property {string} [by_name]
 * @property {string} [group]
 * @property {string} [shared_with]
 * @property {boolean} [expired]
 * @property {string} [speaker]
 * @property {string} [file]
 * @property {number} [score]
 * @property {{words: {text: string, memories: number}[], boosts: string[], meaning?: number}} [why]
 * @typedef {{kind: string, via?: string}} Link
 * @typedef {{also_in?: string[], failures?: string[], unread?: string[]}} Leftovers
 * @typedef {Memory & Leftovers & {note?: string, restored?: Memory[]}} Changed
 * @typedef {Memory & {quote?: string, replaced?: Memory[]}} Learned
 * @typedef {{nodes: Memory[], edges: (Link & {from: string, to: string})[]}} Network
 * @typedef {{events: {time: string, action: string, origin: string, before?: string, secret?: boolean}[], versions?: Memory[]}} History
 *
 * @typedef {{path: string, added: number, removed: number, binary?: boolean, cut?: number}} FileChange
 * @typedef {object} Attempt
 * @property {Record<string, number>} [metrics]
 * @property {number} iteration
 * @property {string} result
 * @property {number | null} metric
 * @property {string} [summary]
 * @property {boolean} [unconfirmed]
 * @property {string[]} [files]
 * @property {number} [file_count]
 * @property {number} added
 * @property {number} removed
 * @property {string} time
 * @property {Receipt} [receipt]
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
 * @property {number} tokens
 * @property {boolean} [tokens_estimated]
 * @property {number} [cost_usd]
 * @property {string[]} [guidance]
 * @property {string[]} [ideas]
 * @property {boolean} [applied]
 * @property {string} [applied_to]
 * @property {string} [repo]
 * @property {{max_iterations: number, max_runs?: number, max_minutes: number, max_tokens?: number, max_cost?: number}} settings
 * @property {{passed: boolean}} [holdout]
 * @property {{number: number, stage: string, idea?: string, summary?: string}[]} [in_flight]
 * @property {Attempt[]} history
 * @typedef {Run & {wording: {alarm?: string, standing: string, judging: string, remarks: string[], reasons: string[]}}} Summary
 *
 * @typedef {{job: string, status: string, reason?: string, time: string, receipt: Receipt, check?: Receipt}} Ran
 * @typedef {object} Job
 * @property {string} name
 * @property {string} source
 * @property {string} schedule
 * @property {string} state
 * @property {string} [reason]
 * @property {string | null} next_run
 * @property {number} runs
 * @property {number | null} success_rate
 * @property {number} [unverified]
 * @typedef {{turns: number, commands: number, failed_commands: number, corrections: number, tools?: Record<string, number>}} Figures
 * @typedef {object} Heartbeat
 * @property {Figures} week
 * @property {Figures} week_before
 * @property {Job[]} jobs
 * @property {number} model_calls_today
 * @property {number} daily_model_calls
 * @property {number} polls_ended
 * @property {number} open_proposals
 * @property {string[]} [problems]
 * @typedef {{id: string, kind: string, title: string, evidence?: string, source?: string, script?: string, time: string}} Proposal
 * @typedef {{id: string, text: string, at: string, when: string, repeats?: string}} Reminder
 * @typedef {{kind: string, id: string, text: string, day?: string, time?: string, note?: string}} Entry
 *
 * @typedef {object} Note
 * @property {string} id
 * @property {string} timestamp
 * @property {string} [task]
 * @property {string} [outcome]
 * @property {{command: string}} [attempt]
 * @property {{error: string, fix: string}} [result]
 * @property {string[] | null} tags
 * @property {string} lesson
 * @property {number} count
 * @property {number} helped
 * @property {number} failed
 * @property {boolean} [retired]
 *
 * @typedef {object} Task
 * @property {string} id
 * @property {string} title
 * @property {string} status
 * @property {boolean} verified
 * @property {string[]} [after]
 * @property {string[]} [missing]
 * @property {string[]} [cycle]
 * @property {string} [awaits_approval]
 * @property {string} [waiting]
 * @property {string} [answer]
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
 *   "memory.why": {results: Learned[]},
 *   "memory.learned": {results: Learned[], more?: number, waiting?: number},
 *   "memory.profile": {results: Memory[], left_out: Memory[], more?: number, characters: number, room: number},
 *   "memory.save": Memory & {note?: string, replaced?: Memory[]},
 *   "memory.correct": Changed,
 *   "memory.share": Changed,
 *   "memory.undo": Changed,
 *   "memory.forget": Leftovers & {forgotten: string[]},
 *   "loop.list": {runs: Run[], damage?: string},
 *   "loop.summary": Summary,
 *   "loop.show": Attempt & {diff: string, changes?: FileChange[]},
 *   "loop.report": {id: string, html: string},
 *   "loop.stop": Run,
 *   "loop.apply": Run,
 *   "loop.steer": Run,
 *   "heartbeat.status": Heartbeat,
 *   "heartbeat.history": {ran: Ran[]},
 *   "heartbeat.proposals": {proposals: Proposal[], more?: number},
 *   "heartbeat.agenda": {entries: Entry[], problems?: string[]},
 *   "heartbeat.reminders": {reminders: Reminder[], warning?: string},
 *   "heartbeat.move": {message: string},
 *   "heartbeat.cancel": {message: string},
 *   "heartbeat.accept": {message: string},
 *   "heartbeat.dismiss": {message: string},
 *   "notes.stats": {total: number, success: number, failure: number, partial: number, lessons: number, retired: number, problems: string[]},
 *   "notes.search": {results: Note[]},
 *   "notes.lessons": {results: Note[]},
 *   "notes.restore": Note,
 *   "notes.forget": {still_in: string},
 *   "task.list": {tasks: Task[]},
 *   "task.show": Task,
 *   "persona.state": (Emotion | {mood?: undefined}) & {history: Moment[]},
 * }} Results
 */

export {};
