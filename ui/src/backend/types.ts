// Generated from the engine's types by `./dev types`.

/**
 * The base of an OpenAI-compatible API, in one spelling, so that a key can be tied to it.
 */
export type Address = string;

/**
 * A project's design memory, as its files stand.
 */
export type Almanac = { topics: Array<Topic>, 
/**
 * Every page, the front page first.
 */
pages: Array<AlmanacPage>, 
/**
 * A sentence for each thing that is wrong with the topics or the links.
 */
faults: Array<string>, };

export type AlmanacPage = { path: ProjectPath, 
/**
 * Its first heading, or else its file's name.
 */
title: string, };

/**
 * What went wrong and what to do next, in sentences that a designer can act on.
 */
export type ApiError = { code: ErrorCode, message: string, 
/**
 * The next step. A command stands between backticks.
 */
fix: string | null, 
/**
 * The files that the error is about.
 */
paths?: Array<ProjectPath>, 
/**
 * The end of what a failed tool printed.
 */
log?: string, };

export type ApiSettings = { 
/**
 * `None` means the first server that is found on this computer.
 */
address: Address | null, 
/**
 * `None` means the only one that the server has.
 */
model: string | null, 
/**
 * By address, so that a key never follows a change of address.
 */
keys: { [key in Address]: KeySource }, };

export type ChangeKind = "modified" | "created" | "deleted";

export type ChangedFile = { path: ProjectPath, kind: ChangeKind, };

/**
 * A conversation: the `chat` runs that share its id.
 */
export type Chat = { id: ChatId, 
/**
 * That of its first turn.
 */
title: string, turns: number, 
/**
 * When its last message was sent.
 */
at: number, };

export type ChatId = string;

/**
 * The one declaration of a custom property that a knob drives.
 */
export type CssBinding = { 
/**
 * Such as `--air`.
 */
property: string, 
/**
 * The stylesheet, or the page for an inline `<style>`.
 */
file: ProjectPath, selector: string, 
/**
 * The at-rules around the rule, outermost first, such as `@media (min-width: 40em)`.
 */
conditions: Array<string>, 
/**
 * What follows a slider's number in the CSS, such as `px`; often empty.
 */
unit: string, };

export type DiffLine = { kind: LineKind, 
/**
 * Without its line ending.
 */
text: string, };

/**
 * What a page says of one of its elements. A page may say anything.
 */
export type ElementFacts = { 
/**
 * Such as `a.button`.
 */
name: string, 
/**
 * The start of the words that it shows.
 */
text: string, 
/**
 * ` >>> ` leads into a shadow root.
 */
selector: string, markup: string, 
/**
 * Computed, each as `property: value`.
 */
styles: Array<string>, 
/**
 * The components that render it, nearest first.
 */
components: Array<string>, };

/**
 * One answer in setting up the `api` runner. Empty text takes the setting back. It may hold a key, so it has no
 * `Debug`.
 */
export type EndpointChange = { "address": string } | { "model": string } | { "key": string };

/**
 * What the `api` runner would use now, and what else it could.
 */
export type EndpointStatus = { address: Address | null, model: string | null, key: KeySource | null, 
/**
 * Those that the address offers.
 */
models: Array<string>, local_servers: Array<LocalServer>, };

/**
 * One thing that Fettle wrote to a project. It can be undone alone.
 */
export type Entry = { id: EntryId, kind: EntryKind, title: string, undone: boolean, at: number, changes: Array<ChangedFile>, 
/**
 * It holds content of the person's own that was displaced, so it is never pruned.
 */
pinned: boolean, };

/**
 * A history entry. The entry that a run made has that run's id.
 */
export type EntryId = string;

export type EntryKind = "apply" | "save" | "forced" | "recovery";

/**
 * What a front end may branch on. It never branches on wording.
 */
export type ErrorCode = "bad_input" | "not_found" | "wrong_status" | "conflict" | "too_large" | "settings" | "runner_missing" | "runner_signed_out" | "runner_over_quota" | "runner_failed" | "tool_failed" | "cannot_stage" | "timed_out" | "interrupted" | "nothing_changed" | "invalid_result" | "disk" | "database" | "internal";

/**
 * A change as people read it.
 */
export type FileDiff = { path: ProjectPath, kind: ChangeKind, 
/**
 * What the lines cannot show, such as "Binary file" or "Now executable".
 */
note: string | null, hunks: Array<Hunk>, };

/**
 * What there is to know, beyond its control, about a knob of a page that was made in another tool.
 */
export type Foreign = { 
/**
 * What the page calls it. That is the knob's name too, unless another knob has it.
 */
key: string, 
/**
 * One for each option of a select.
 */
option_labels: Array<string>, 
/**
 * The knob's text stands for other JSON than a string, such as a list of colours.
 */
is_json: boolean, 
/**
 * The saved colour as the page writes it, where that is not in hex. The knob's own value always is.
 */
color: string | null, 
/**
 * It takes no fractions.
 */
is_whole: boolean, 
/**
 * The page gives no such end for the slider, so a value may lie beyond it.
 */
is_min_guessed: boolean, is_max_guessed: boolean, 
/**
 * The page has a control for it but no value. The knob's own is a stand-in.
 */
is_unset: boolean, 
/**
 * The page reads it straight from its block, so a change shows only when it loads again.
 */
is_read_once: boolean, 
/**
 * A custom property that the page expects its host to set to the value.
 */
property: string | null, };

/**
 * Why a result waits for a person.
 */
export type Hold = { "type": "conflict", paths: Array<ProjectPath>, 
/**
 * Why Merge both is not on offer; `None` where it is.
 */
merge_obstacle: string | null, } | { "type": "review", 
/**
 * A sentence each, such as "It deletes old.css."
 */
reasons: Array<string>, };

export type Hunk = { 
/**
 * The numbers, from 1, of the hunk's first line before and after.
 */
old_start: number, new_start: number, lines: Array<DiffLine>, };

export type ImageId = string;

/**
 * How far installing the project's packages has got.
 */
export type Installation = { "type": "offered", command: string, } | { "type": "running", line: string, } | { "type": "failed", error: ApiError, log: string, } | { "type": "done" };

/**
 * Where an address's key is kept. It is written `keychain` or `$NAME`.
 */
export type KeySource = string;

/**
 * What a run is for: a prompt plus a validator.
 */
export type Kind = "tweak" | "bake" | "chat" | "build" | "ingest" | "garden";

/**
 * A control that a page offers.
 */
export type Knob = { name: string, label: string, 
/**
 * The value in the source.
 */
value: KnobValue, 
/**
 * The value that it is turned to, where that differs.
 */
draft: KnobValue | null, unit: string | null, group: string | null, 
/**
 * `None` for a knob that only the running page is known to declare.
 */
file: ProjectPath | null, source: KnobSource, css: CssBinding | null, 
/**
 * Why Save cannot write it, such as a computed default; `None` where it can.
 */
unsavable: string | null, 
/**
 * Only for a design token.
 */
token: Token | null, 
/**
 * Only for a knob of an EDITMODE block or a component.
 */
foreign: Foreign | null, } & ({ "type": "slider", min: number, max: number, step: number, } | { "type": "select", options: Array<string>, } | { "type": "color" } | { "type": "toggle" } | { "type": "text" });

export type KnobSource = "declared" | "token" | "editmode" | "component";

export type KnobValue = boolean | number | string;

export type LineKind = "same" | "removed" | "added";

/**
 * A server that answered on this computer.
 */
export type LocalServer = { name: string, address: Address, };

/**
 * News for the window.
 */
export type Notice = { "type": "project", project: OpenProject | null, } | { "type": "runs", runs: Array<RunRecord>, } | { "type": "show_run", id: RunId, } | { "type": "history" } | { "type": "outdated" } | { "type": "installation", installation: Installation | null, } | { "type": "files", 
/**
 * More than stylesheets and knob values changed.
 */
reload: boolean, 
/**
 * To swap in place.
 */
stylesheets: Array<ProjectPath>, };

/**
 * A script of the project's that would show it.
 */
export type Offer = { setup: Setup, 
/**
 * As a person would type it, such as `npm run dev`.
 */
command: string, 
/**
 * What `package.json` says that it runs.
 */
runs: string, };

/**
 * The ways in which a project could be shown.
 */
export type Offers = { 
/**
 * The likeliest comes first.
 */
scripts: Array<Offer>, 
/**
 * The name of the workspace, where the project is one of its packages.
 */
workspace: string | null, };

/**
 * The project that the window shows.
 */
export type OpenProject = { root: string, name: string, 
/**
 * Such as `http://localhost:4817`. A route's address follows it.
 */
origin: string, setup: Setup, serving: Serving, rebuild: Rebuild | null, routes: Array<Route>, 
/**
 * Where the preview is, or is to start; `None` where the project has no page.
 */
address: string | null, };

/**
 * A page's knobs, and what is wrong with the entries that could not become one.
 */
export type PageKnobs = { knobs: Array<Knob>, problems: Array<ApiError>, };

/**
 * The element that a run is about.
 */
export type PickedElement = { facts: ElementFacts, 
/**
 * The nearest of its origins that is a file of the project.
 */
source: ProjectPath | null, };

/**
 * A look of one page, kept under a name.
 */
export type Preset = { name: string, 
/**
 * By the knob's name.
 */
values: { [key in string]: KnobValue }, };

/**
 * What a run's events add up to so far.
 */
export type Progress = { 
/**
 * What the agent is doing now, such as "Editing index.html".
 */
activity: string | null, usage: Usage, };

/**
 * A path inside a project: relative, joined by `/`, with no `.` or `..` part.
 *
 * That stops a name from climbing out. It cannot stop a link on disk from leading out, so whoever opens
 * the path checks for that.
 */
export type ProjectPath = string;

/**
 * Why a built page may be behind its sources.
 */
export type Rebuild = { "type": "running" } | { "type": "failed", error: ApiError, };

export type RecentProject = { root: string, name: string, opened_at: number, 
/**
 * The folder was moved or deleted.
 */
missing: boolean, };

/**
 * A person's answer to a hold.
 */
export type Resolution = "merge" | "regenerate" | "apply" | "discard";

/**
 * What an undo or a redo did.
 */
export type Reversal = { entry: Entry, 
/**
 * Empty where the files already were that way.
 */
changes: Array<ChangedFile>, 
/**
 * The entry that keeps what force overwrote.
 */
forced: EntryId | null, };

/**
 * A place that the preview can show.
 */
export type Route = { 
/**
 * A URL from its path on, such as `/pricing?plan=team`.
 */
address: string, 
/**
 * The file from which its knobs are read; `None` where the project has no source for it.
 */
page: ProjectPath | null, };

export type RunId = string;

/**
 * One durable unit of work. People know it as a job.
 */
export type RunRecord = { id: RunId, kind: Kind, status: Status, 
/**
 * The one that ran; until then the one that was asked for, if any.
 */
runner: Runner | null, model: string | null, title: string, project: string, spec: RunSpec, created_at: number, started_at: number | null, finished_at: number | null, 
/**
 * The result, once there is one, whether or not it was applied.
 */
changes: Array<ChangedFile>, 
/**
 * The names of the knobs that the result adds.
 */
added_knobs: Array<string>, hold: Hold | null, error: ApiError | null, progress: Progress, 
/**
 * Cancel was asked for, and the worker is ending the runner.
 */
cancelling: boolean, };

export type RunSpec = { kind: Kind, 
/**
 * `None` leaves it to the settings.
 */
runner: Runner | null, model: string | null, title: string | null, guidance: string | null, page: ProjectPath | null, 
/**
 * Where the preview was when the person asked.
 */
address: string | null, 
/**
 * What the person had picked in the preview.
 */
element: PickedElement | null, 
/**
 * What the person asked for. A tweak without one is Ideas.
 */
request: string | null, 
/**
 * The conversation that a chat turn belongs to.
 */
chat: ChatId | null, images: Array<ImageId>, variant: Variant | null, 
/**
 * The files and folders to ingest, as absolute paths. An ingest with none is a sync.
 */
inputs: Array<string>, };

export type Runner = "claude" | "codex" | "api" | "builtin";

export type RunnerSettings = { 
/**
 * `None` means the one on the PATH.
 */
binary: string | null, model: string | null, 
/**
 * Pay with an API key from the environment even when an account is signed in.
 */
prefer_api_key: boolean, };

/**
 * Whether a runner could take a run now.
 */
export type RunnerStatus = { runner: Runner, label: string, binary: string | null, version: string | null, 
/**
 * Who will pay, in words.
 */
account: string | null, 
/**
 * How the agent is confined, in words.
 */
sandbox: string | null, 
/**
 * Only for the `api` runner.
 */
endpoint: EndpointStatus | null, 
/**
 * Why it cannot be used, with the command that fixes it; `None` where it is ready.
 */
problem: ApiError | null, };

/**
 * An element as it comes from the preview, unchecked.
 */
export type SeenElement = { facts: ElementFacts, 
/**
 * The paths or URLs that the page's framework gives for it, nearest first.
 */
origins: Array<string>, };

/**
 * How far showing the project has got.
 */
export type Serving = { "type": "undecided" } | { "type": "needs_packages", command: string, missing: Array<string>, } | { "type": "starting", command: string, } | { "type": "ready", url: string | null, } | { "type": "silent", url: string, } | { "type": "failed", error: ApiError, };

export type Settings = { 
/**
 * `None` means the first one that is ready.
 */
runner: Runner | null, tweak_timeout_seconds: number, chat_timeout_seconds: number, almanac_timeout_seconds: number, 
/**
 * Load the page off screen before a tweak or a bake applies.
 */
check_pages: boolean, 
/**
 * How many more turns an agent gets to mend a result that was refused.
 */
repair_turns: number, 
/**
 * How many jobs may run at once, over all projects.
 */
parallel_jobs: number, 
/**
 * Merge a conflict without asking, where the merge is clean and still validates.
 */
merge_when_clean: boolean, store_limit_mb: number, 
/**
 * A program's name or path. `None` means the first of the usual ones that is installed.
 */
editor: string | null, claude: RunnerSettings, codex: RunnerSettings, api: ApiSettings, };

/**
 * How a project's pages come to be shown, as the person chose it.
 */
export type Setup = { 
/**
 * The folder of the app, where that is not the project's own.
 */
app: ProjectPath | null, way: Way, };

/**
 * A project without one of its entries, or with it.
 */
export type Side = "before" | "after";

/**
 * The room that Fettle's data folder takes, in bytes.
 */
export type Space = { 
/**
 * History, results and transcripts.
 */
store: number, store_limit: number, 
/**
 * Copies of projects, kept so that the next job starts at once.
 */
shadows: number, };

export type StageId = string;

export type Status = "queued" | "preparing" | "running" | "validating" | "done" | "waiting" | "conflict" | "review" | "applying" | "applied" | "undone" | "failed" | "cancelled";

/**
 * The direction in which a variant is steered.
 */
export type Steer = "Refined" | "Bold" | "Warm" | "Unexpected";

/**
 * One row of a run's transcript. It keeps its `index` while its body changes.
 */
export type Step = { 
/**
 * Counts from 0 without gaps.
 */
index: number, at: number, 
/**
 * The task of the helper agent that it belongs to; `None` for the main agent and for Fettle.
 */
agent: string | null, } & ({ "type": "assistant_message", text: string, streaming: boolean, } | { "type": "tool_card", kind: ToolKind, 
/**
 * Such as "Edit" or "List the stylesheets".
 */
title: string, 
/**
 * The project path, pattern or command.
 */
target: string | null, preview: string | null, diff: Array<Hunk>, status: StepStatus, } | { "type": "status_row", status: Status | null, text: string, } | { "type": "error_row", error: ApiError, retrying: boolean, } | { "type": "finding", text: string, 
/**
 * Before and after.
 */
pictures: [ImageId, ImageId] | null, } | { "type": "agent_row", task: string, summary: string | null, waited_for: boolean, status: StepStatus, });

export type StepPage = { 
/**
 * In order of index.
 */
steps: Array<Step>, 
/**
 * How many steps the run has in all.
 */
total: number, revision: number, };

/**
 * Which steps to read. Page by `from`; follow a live run by passing the last page's `revision` back.
 */
export type StepQuery = { from: number, limit: number, 
/**
 * Only steps that were made or changed after this revision; 0 for all.
 */
changed_after: number, };

export type StepStatus = "running" | "done" | "failed" | "stopped";

/**
 * What sets a token's knob apart. There is one knob for each theme or breakpoint that declares the property.
 */
export type Token = { 
/**
 * The theme or breakpoint, such as `dark` or `from 768px`. `None` for the base value.
 */
where: string | null, 
/**
 * The value as the stylesheet has it. A colour knob's own value is hex, whatever this is.
 */
text: string, 
/**
 * For bare channels such as `222 47% 11%`, the colour function that they go into.
 */
channels_of: string | null, 
/**
 * The properties that only pass this one on.
 */
aliases: Array<string>, 
/**
 * Whether anything in the page's files reads it.
 */
is_used: boolean, 
/**
 * Its stylesheet is a build's or a package's, so a change belongs in the source.
 */
is_generated: boolean, 
/**
 * The selector and the property of shorthands that read it. A browser no longer tells what such a
 * shorthand reads once its rule overrides a part of it.
 */
shorthands: Array<[string, string]>, };

export type ToolKind = "read" | "search" | "edit" | "write" | "command" | "other";

export type Topic = { name: string, about: string, pages: Array<ProjectPath>, };

export type Usage = { input_tokens: number | null, output_tokens: number | null, 
/**
 * How much of the model's context window the conversation fills.
 */
context_tokens: number | null, context_window: number | null, cost_usd: number | null, };

/**
 * What makes a run one of several answers to the same request.
 */
export type Variant = { 
/**
 * Shared by all of them.
 */
set: VariantsId, direction: Steer, };

export type VariantsId = string;

/**
 * Choosing a way with a script is the consent to run the project's code.
 */
export type Way = { "type": "files" } | { "type": "serve", script: string, } | { "type": "build", script: string, output: ProjectPath | null, } | { "type": "attach", url: string, };
