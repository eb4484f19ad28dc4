//! What the interface may ask for. Commands act on the open project, and are async to stay off the main thread.

mod almanac;
mod chat;
mod history;
mod knobs;
mod projects;
mod runs;
mod settings;

use tauri::State;
use tauri::ipc::Invoke;

use crate::session::Session;

type App<'a> = State<'a, Session>;

pub fn handler() -> impl Fn(Invoke) -> bool {
    tauri::generate_handler![
        projects::subscribe,
        projects::start_error,
        projects::current_project,
        projects::open_project,
        projects::pick_project,
        projects::open_sample,
        projects::close_project,
        projects::recent_projects,
        projects::forget_project,
        projects::arrive,
        projects::offers,
        projects::choose_setup,
        projects::restart_server,
        projects::server_log,
        projects::installation,
        projects::install,
        projects::dismiss_installation,
        projects::stuck_address,
        projects::refresh_routes,
        projects::forget_stuck,
        projects::open_in_editor,
        knobs::knobs,
        knobs::set_draft,
        knobs::reset_drafts,
        knobs::save_drafts,
        knobs::serve_values,
        knobs::presets,
        knobs::save_preset,
        knobs::apply_preset,
        knobs::rename_preset,
        knobs::delete_preset,
        runs::tweak,
        runs::try_directions,
        runs::stage_result,
        runs::held_knobs,
        runs::set_held_draft,
        runs::instant_ideas,
        runs::bake,
        runs::runs,
        runs::run_diff,
        runs::steps,
        runs::cancel,
        runs::retry,
        runs::resolve,
        chat::chat,
        chat::chats,
        chat::chat_turns,
        chat::add_image,
        chat::image,
        chat::follow_drops,
        almanac::almanac,
        almanac::almanac_page,
        almanac::start_almanac,
        almanac::ingest,
        almanac::garden,
        almanac::pick_inputs,
        history::history,
        history::entry_diff,
        history::stage_entry,
        history::close_stage,
        history::undo,
        history::redo,
        history::space,
        history::gc,
        settings::settings,
        settings::save_settings,
        settings::choose_runner,
        settings::change_endpoint,
        settings::runners,
    ]
}
