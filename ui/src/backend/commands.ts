// Every call into Rust. Each rejects with an `ApiError`, and acts on the open project.

import { Channel, invoke } from "@tauri-apps/api/core";
import type {
  Almanac,
  ApiError,
  Chat,
  ChatId,
  EndpointChange,
  Entry,
  EntryId,
  FileDiff,
  ImageId,
  Installation,
  Knob,
  KnobValue,
  Notice,
  Offers,
  OpenProject,
  PageKnobs,
  Preset,
  ProjectPath,
  RecentProject,
  Resolution,
  Reversal,
  Route,
  RunId,
  Runner,
  RunnerStatus,
  RunRecord,
  SeenElement,
  Settings,
  Setup,
  Side,
  Space,
  StageId,
  StepPage,
  StepQuery,
} from "./types";

export const backend = {
  subscribe: (onNotice: (notice: Notice) => void) =>
    invoke<void>("subscribe", { channel: new Channel(onNotice) }),
  startError: () => invoke<ApiError | null>("start_error"),

  currentProject: () => invoke<OpenProject | null>("current_project"),
  openProject: (path: string) => invoke<OpenProject>("open_project", { path }),
  pickProject: () => invoke<OpenProject | null>("pick_project"),
  openSample: () => invoke<OpenProject>("open_sample"),
  closeProject: () => invoke<void>("close_project"),
  recentProjects: () => invoke<RecentProject[]>("recent_projects"),
  forgetProject: (path: string) => invoke<void>("forget_project", { path }),
  arrive: (address: string) => invoke<Route>("arrive", { address }),
  /** Refused for anything but a web address, an email address or a phone number. */
  openInBrowser: (path: string) => invoke<void>("plugin:shell|open", { path }),
  openInEditor: (path: ProjectPath) => invoke<void>("open_in_editor", { path }),
  refreshRoutes: () => invoke<void>("refresh_routes"),
  /** The page that froze the window, until `forgetStuck`. */
  stuckAddress: () => invoke<string | null>("stuck_address"),
  forgetStuck: () => invoke<void>("forget_stuck"),

  offers: () => invoke<Offers>("offers"),
  chooseSetup: (setup: Setup, inWorkspace: boolean) => invoke<void>("choose_setup", { setup, inWorkspace }),
  restartServer: () => invoke<void>("restart_server"),
  serverLog: () => invoke<string>("server_log"),

  installation: () => invoke<Installation | null>("installation"),
  install: () => invoke<void>("install"),
  dismissInstallation: () => invoke<void>("dismiss_installation"),

  knobs: (page: ProjectPath, live: unknown) => invoke<PageKnobs>("knobs", { page, live }),
  setDraft: (page: ProjectPath, name: string, value: KnobValue | null) =>
    invoke<void>("set_draft", { page, name, value }),
  resetDrafts: (page: ProjectPath) => invoke<void>("reset_drafts", { page }),
  saveDrafts: (page: ProjectPath) => invoke<Entry | null>("save_drafts", { page }),
  serveValues: (page: ProjectPath, values: [string, KnobValue][]) =>
    invoke<void>("serve_values", { page, values }),

  presets: (page: ProjectPath) => invoke<Preset[]>("presets", { page }),
  savePreset: (page: ProjectPath, preset: Preset) => invoke<void>("save_preset", { page, preset }),
  applyPreset: (page: ProjectPath, name: string, live: unknown) =>
    invoke<string[]>("apply_preset", { page, name, live }),
  renamePreset: (page: ProjectPath, old: string, name: string) =>
    invoke<void>("rename_preset", { page, old, new: name }),
  deletePreset: (page: ProjectPath, name: string) => invoke<void>("delete_preset", { page, name }),

  tweak: (page: ProjectPath, request: string | null, element: SeenElement | null) =>
    invoke<RunRecord>("tweak", { page, request, element }),
  tryDirections: (page: ProjectPath, request: string | null, element: SeenElement | null, count: number) =>
    invoke<RunRecord[]>("try_directions", { page, request, element, count }),
  stageResult: (id: StageId, run: RunId) => invoke<string>("stage_result", { id, run }),
  heldKnobs: (id: RunId) => invoke<Knob[]>("held_knobs", { id }),
  setHeldDraft: (id: RunId, name: string, value: KnobValue) =>
    invoke<void>("set_held_draft", { id, name, value }),
  instantIdeas: (page: ProjectPath) => invoke<RunRecord>("instant_ideas", { page }),
  bake: (page: ProjectPath) => invoke<RunRecord>("bake", { page }),
  runs: (limit: number) => invoke<RunRecord[]>("runs", { limit }),
  runDiff: (id: RunId) => invoke<FileDiff[]>("run_diff", { id }),
  steps: (id: RunId, query: StepQuery) => invoke<StepPage>("steps", { id, query }),
  cancel: (id: RunId) => invoke<RunRecord>("cancel", { id }),
  retry: (id: RunId) => invoke<RunRecord>("retry", { id }),
  resolve: (id: RunId, resolution: Resolution) => invoke<RunRecord>("resolve", { id, resolution }),

  /** With no `chat`, it starts a new one. */
  chat: (
    chat: ChatId | null,
    message: string,
    images: ImageId[],
    page: ProjectPath | null,
    element: SeenElement | null,
  ) => invoke<RunRecord>("chat", { chat, message, images, page, element }),
  chats: () => invoke<Chat[]>("chats"),
  chatTurns: (chat: ChatId) => invoke<RunRecord[]>("chat_turns", { chat }),
  addImage: (bytes: ArrayBuffer) => invoke<ImageId>("add_image", bytes),
  /** Hears the content of each file that is dropped on the window. */
  followDrops: (onFile: (bytes: ArrayBuffer) => void) =>
    invoke<void>("follow_drops", { channel: new Channel(onFile) }),
  image: (id: ImageId) => invoke<ArrayBuffer>("image", { id }),

  almanac: () => invoke<Almanac | null>("almanac"),
  almanacPage: (path: ProjectPath) => invoke<string>("almanac_page", { path }),
  startAlmanac: (guidance: string) => invoke<RunRecord>("start_almanac", { guidance }),
  /** With no inputs it is a sync. */
  ingest: (inputs: string[]) => invoke<RunRecord>("ingest", { inputs }),
  garden: () => invoke<RunRecord>("garden"),
  pickInputs: (folders: boolean) => invoke<string[]>("pick_inputs", { folders }),

  history: (limit: number) => invoke<Entry[]>("history", { limit }),
  stageEntry: (id: StageId, entry: EntryId, side: Side) => invoke<string>("stage_entry", { id, entry, side }),
  closeStage: (id: StageId) => invoke<void>("close_stage", { id }),
  entryDiff: (id: EntryId) => invoke<FileDiff[]>("entry_diff", { id }),
  undo: (id: EntryId | null, force: boolean) => invoke<Reversal>("undo", { id, force }),
  redo: (id: EntryId | null, force: boolean) => invoke<Reversal>("redo", { id, force }),

  space: () => invoke<Space>("space"),
  gc: () => invoke<Space>("gc"),
  settings: () => invoke<Settings>("settings"),
  saveSettings: (settings: Settings) => invoke<void>("save_settings", { settings }),
  runners: () => invoke<RunnerStatus[]>("runners"),
  chooseRunner: (runner: Runner) => invoke<RunnerStatus>("choose_runner", { runner }),
  changeEndpoint: (change: EndpointChange) => invoke<void>("change_endpoint", { change }),
};
